"""Installs the wheel, the sdist and a git URL, each in a clean environment, and plays there.

`./dev installs` runs this, with the pip settings under which the wheel can reuse its build.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from python.manual import blocks_in, save_files, script_of

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = "bindings/pinochle_ai/"
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
# These builds check that nothing is missing, and so need not be fast.
QUICK_BUILD = ("--config-settings=cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0",)
# Without the checkout's tools, as on a user's machine.
CLEAN = {
    name: value
    for name, value in os.environ.items()
    if not re.match("PYTHON|PINOCHLE|VIRTUAL_ENV|GIT_", name)
}
CLEAN["PATH"] = os.pathsep.join(part for part in os.get_exec_path() if not Path(part).is_relative_to(ROOT))


def run(*command: str | Path, cwd: Path, clean: bool = True) -> str:
    finished = subprocess.run(
        command, cwd=cwd, env=CLEAN if clean else None, stdout=subprocess.PIPE, text=True
    )
    check(finished.returncode == 0, f"{' '.join(map(str, command))} failed\n{finished.stdout}")
    return finished.stdout


def check(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(otherwise)


def commit_working_tree(repository: Path) -> set[str]:
    """In a repository of its own, so that uncommitted work is tested too. Gives the files' names."""
    run("git", "init", "--quiet", "--bare", repository, cwd=ROOT)
    git = ("git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "commit.gpgsign=false")
    run(*git, "add", "--all", cwd=ROOT)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    run(*git, *author, "commit", "--quiet", "--no-verify", "--message=Working tree", cwd=ROOT)
    return set(run(*git, "ls-files", "-z", cwd=ROOT).strip("\0").split("\0"))


def build_sdist(folder: Path, sources: set[str]) -> Path:
    script = "import sys, scikit_build_core.build as backend; backend.build_sdist(sys.argv[1])"
    run(sys.executable, "-c", script, folder, cwd=ROOT, clean=False)
    [sdist] = folder.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    odd = names ^ (sources | {"PKG-INFO"})
    check(not odd, f"the sdist and the sources differ in {sorted(odd)}")
    return sdist


def build_wheel(folder: Path, sources: set[str], settings: list[str]) -> Path:
    run(*PIP, "wheel", ".", "--wheel-dir", folder, *settings, cwd=ROOT, clean=False)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    check(any(name.endswith(".dist-info/licenses/LICENSE") for name in names), "the wheel has no licence")
    built = re.compile(r".*\.dist-info/.*|pinochle_ai/_native/(cpu|\w+/engine)\..*so")
    package = {name.removeprefix("bindings/") for name in sources if name.startswith(PACKAGE)}
    # CMake writes this one, and `pinochle bench` cannot name its build without it.
    package.add("pinochle_ai/_native/build.txt")
    odd = {name for name in names if not built.fullmatch(name)} ^ package
    check(not odd, f"the wheel and the package's sources differ in {sorted(odd)}")
    return wheel


def follow_tutorial(place: Path) -> None:
    page = ROOT / "docs/tutorial.md"
    save_files(page, place)
    (place / "tutorial.py").write_text(script_of(page.read_text("utf-8")), "utf-8")
    commands = ". bin/activate\npython tutorial.py\n" + blocks_in(page, "sh")
    check("grabber" in run("bash", "-ec", commands, cwd=place), "the tutorial printed no table")


def install_and_play(place: Path, source: str | Path) -> None:
    compiles = not str(source).endswith(".whl")
    run(sys.executable, "-m", "venv", "--without-pip", place, cwd=place.parent)
    settings = (*QUICK_BUILD, f"--config-settings=build-dir={place / 'build'}") if compiles else ()
    run(*PIP, "--python", place / "bin/python", "install", "--no-compile", source, *settings, cwd=place)
    if compiles:
        cache = (place / "build/CMakeCache.txt").read_text()
        check(bool(re.search("Eigen3_DIR.*cmeel", cache)), "Eigen did not come from the build requirements")
    agents = ("champion:iterations=4", "ismcts:iterations=10")
    options = ("--pairs", "1", "--unit", "deal", "--workers", "1", "--db", "t.db", "--json")
    [pairing] = json.loads(run(place / "bin/pinochle", "tournament", *agents, *options, cwd=place))[
        "pairings"
    ]
    check(pairing["deals"] == 2, f"the tournament gave {pairing}")
    run(place / "bin/pinochle", "report", "t.db", cwd=place)
    if place.name != "sdist":
        follow_tutorial(place)
    print(f"Installed and played from the {place.name}.", flush=True)


def main(wheel_settings: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sources = commit_working_tree(folder / "pinochle.git")
        packages: dict[str, str | Path] = {
            "sdist": build_sdist(folder, sources),
            "git-url": f"git+{(folder / 'pinochle.git').as_uri()}",
            "wheel": build_wheel(folder, sources, wheel_settings),
        }
        # Much of an install is pip's work on one core.
        with ThreadPoolExecutor() as pool:
            list(pool.map(install_and_play, (folder / kind for kind in packages), packages.values()))


if __name__ == "__main__":
    main(sys.argv[1:])
