# Installs the Debian packages that the other steps need.
packages=(build-essential cmake git libgtest-dev libbenchmark-dev libtbb-dev libips4o-dev libhwy-dev
  clang-format clang-tidy libomp-dev python3-venv python3-dev clang libclang-rt-dev
  dpkg-dev file pkg-config gfortran libopenmpi-dev openmpi-bin
  gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user musl-tools)

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
    missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}"
