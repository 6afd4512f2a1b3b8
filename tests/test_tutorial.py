"""The tutorial's commands, edits and outputs, in order. It downloads its data as a package."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


@pytest.mark.slow
def test_the_tutorial_leads_from_init_to_a_verified_answer(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    exports, output, last_id = [], "", ""
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(), re.DOTALL):
        if kind == "sh":
            script = re.sub(r"\bID\b", last_id, block)
            script = re.sub(r" +# exits with (\d)", r" && exit 1 || test $? = \1", script)
            done = subprocess.run(
                ["bash", "-ec", "\n".join([*exports, script])],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                capture_output=True,
                text=True,
            )
            output = done.stdout + done.stderr
            assert done.returncode == 0, f"{script}\n{output}"
            exports += re.findall(r"^export .*", block, re.MULTILINE)
            last_id = next(iter(re.findall(r"id ([0-9a-f]{16})", output)), last_id)
        elif kind == "diff":
            name, old, new = block.splitlines()
            file = tmp_path / name.removeprefix("--- ")
            assert old[1:] in file.read_text()
            file.write_text(file.read_text().replace(old[1:], new[1:]))
        else:
            for line in block.splitlines():
                assert line in " ".join(output.split()), output
    assert "JetBlue Airways" in (tmp_path / "flights" / "bank.yaml").read_text()
    assert (tmp_path / "report.html").exists()
