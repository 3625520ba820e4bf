"""What kernels are made of: compiling, words and vectors, random numbers and threads."""
