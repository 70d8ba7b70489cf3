$(BUILD)/engine/support/hash_avx2.o: FILE_CFLAGS = -O3 $(call if_accepted,-mavx2)
$(BUILD)/engine/support/hash_avx512.o: FILE_CFLAGS = -O3 $(call if_accepted,-mavx512f)
