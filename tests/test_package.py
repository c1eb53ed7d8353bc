import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
LEFT_OUT = ("benchmarks", "docs", "tests")


def test_the_wheel_holds_every_file_of_every_package(tmp_path):
    packages = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name not in LEFT_OUT]
    source = tmp_path / "source"  # a copy, since building writes beside the sources
    for package in packages:
        shutil.copytree(package, source / package.name, ignore=shutil.ignore_patterns("__pycache__"))
    expected = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, source]
    subprocess.run(pip, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert len(expected) > 100 and not expected - set(zipfile.ZipFile(wheel).namelist())
