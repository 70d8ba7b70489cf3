// Sources include this, but use its vector types only under __IPU__.
