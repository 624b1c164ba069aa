mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.py')
((${#files[@]})) || exit 0

tools=build/python-tools
python3 -m venv $tools
$tools/bin/pip install --quiet --disable-pip-version-check -r .ci/requirements.txt
$tools/bin/ruff check "${files[@]}"
$tools/bin/ruff format --check "${files[@]}"
mapfile -t typed < <(printf '%s\n' "${files[@]}" | grep -v ^tests/)
$tools/bin/mypy --strict --ignore-missing-imports "${typed[@]}"
