/* Joins a class as the device has it to the assembly at its symbol. */
#include "engine/compile/poplar_assembly.h"

/* The device goes by the class alone, so code for the other context would find no state. */
static bool check_context(const tc_poplar_class *described, const tc_kernel *assembly, tc_loc at,
                          tc_error *err)
{
    if (tc_simulated_is_supervisor(assembly) == described->is_supervisor)
        return true;
    if (described->is_supervisor)
        return tc_fail(err, at,
                       "%s is a SupervisorVertex, but its assembly is worker code; put .supervisor "
                       "before the label %s, or derive the class from Vertex or MultiVertex",
                       described->name, described->symbol);
    return tc_fail(err, at,
                   "%s runs on workers, but its assembly is supervisor code; put .worker before "
                   "the label %s, or derive the class from SupervisorVertex",
                   described->name, described->symbol);
}

bool tc_poplar_assembly_adopt(tc_poplar_class *described, tc_kernel *kernel, tc_loc at,
                              tc_error *err)
{
    kernel->name = described->name;
    kernel->adapt = tc_poplar_adapt;
    kernel->context = described;
    return check_context(described, kernel, at, err);
}

const tc_kernel *tc_poplar_assembly_kernel(tc_user_kernels *compiled,
                                           tc_simulated_kernels *simulated,
                                           const tc_kernel_request *request, tc_error *err)
{
    tc_poplar_class *described = tc_user_kernels_device_class(compiled, request, err);
    if (!described)
        return NULL;
    tc_kernel *kernel = &described->assembly;
    if (kernel->executor)
        return kernel;
    const tc_kernel *assembly =
        tc_simulated_kernels_get(simulated, request, described->symbol, err);
    if (!assembly)
        return NULL;
    tc_kernel adopted = *assembly;
    if (!tc_poplar_assembly_adopt(described, &adopted, request->name->at, err))
        return NULL;
    *kernel = adopted;
    return kernel;
}
