#!/bin/bash
mpicc.openmpi -o app "$LAB/programs/exchange.c"
mkdir shm
mount -t tmpfs -o size=64k tmpfs shm
# On a busy machine, Open MPI can lose this help box and still print the next one.
# Complete output has: not enough space
mpirun.openmpi --mca btl_vader_backing_directory "$PWD/shm" -n 2 ./app
