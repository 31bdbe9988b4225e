GPUS = -gencode arch=compute_35,code=sm_35 \
       -gencode arch=compute_80,code=sm_80 \
       -gencode arch=compute_90,code=sm_90

squares: squares.o
	@nvcc $(GPUS) squares.o -o squares

squares.o: squares.cu
	@nvcc $(GPUS) -c squares.cu
