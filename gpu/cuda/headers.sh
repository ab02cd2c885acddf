# shellcheck shell=bash disable=SC2154,SC2034 # ci/lib/setup.sh sources this, for need_headers
# Debian's CUDA is too old, so without conda the headers come from NVIDIA's own wheels.
wheels=$deps/cuda-wheels crt=cuda-crt-dev_linux-64
[ "$(uname -m)" = x86_64 ] || crt=cuda-crt-dev_linux-$(uname -m)
# The backend takes the first, which runs on old and new drivers. MPIs are linked to either.
if from_conda cuda-12 cuda-cudart-dev=12 "$crt=12" && from_conda cuda-13 cuda-cudart-dev=13 "$crt=13"; then
    roots="$deps/cuda-12;$deps/cuda-13"
elif [ -d "$wheels/nvidia/cu13" ] || {
    say "Installing NVIDIA's CUDA 13 runtime and headers from PyPI into ${wheels#"$PWD"/}"
    quietly "$venv/bin/pip" install --target "$wheels" 'nvidia-cuda-runtime==13.*' 'nvidia-cuda-crt==13.*'
}; then
    roots=$wheels/nvidia/cu13
else
    say "No CUDA headers could be had, so only host memory is tested. Install the CUDA Toolkit."
fi
