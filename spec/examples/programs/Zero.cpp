// Clears a vector.
#include <poplar/Vertex.hpp>

class Zero : public poplar::Vertex
{
  public:
    poplar::Output<poplar::Vector<float>> out;

    bool compute()
    {
        for (float &element : out)
            element = 0;
        return true;
    }
};
