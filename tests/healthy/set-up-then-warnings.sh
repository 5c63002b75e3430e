#!/bin/bash
# A step of the set-up fails, and then the program prints nothing but warnings.
activate-environment analysis
python3 -W always - <<'END'
import warnings

for sample in range(10):
    warnings.warn("this option will be renamed", FutureWarning)
END
