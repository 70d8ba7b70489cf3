# These files hold the loops that every element of a sweep passes through. They are plain C,
# written for the compiler to vectorise.
VECTORISE := -O3 -fno-trapping-math -fno-math-errno
$(call objects,$(wildcard engine/numeric/simd_*.c) engine/numeric/element.c \
	engine/numeric/fill.c): FILE_CFLAGS = $(VECTORISE)
