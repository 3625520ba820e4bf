"""In a real Jupyter kernel. tests/playground/test_widget.py has the page's half."""

import base64
import io

import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image

pytestmark = pytest.mark.slow

WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def kernel():
    manager, client = start_new_kernel(kernel_name="python3")
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def run(kernel, code):
    """What the cell shows."""
    messages = []
    reply = kernel.execute_interactive(code, timeout=120, output_hook=messages.append)
    assert reply["content"]["status"] == "ok", reply["content"]
    return next(
        (each["content"]["data"] for each in messages if each["msg_type"] == "execute_result"), None
    )


def test_a_world_is_a_widget_that_steps_and_else_a_picture_and_sweeps_work(kernel):
    shown = run(kernel, "import gridarium as ga\nlife = ga.Life(size=(60, 30), seed=1)\nlife")
    assert Image.open(io.BytesIO(base64.b64decode(shown["image/png"]))).size == (600, 300)

    press = {"method": "custom", "content": {"steps": 3}}
    content = {"comm_id": shown[WIDGET]["model_id"], "data": press}
    kernel.shell_channel.send(kernel.session.msg("comm_msg", content))
    while (update := kernel.get_iopub_msg(timeout=120))["msg_type"] != "comm_msg":
        pass
    assert update["content"]["data"]["state"]["caption"].startswith("generation 3")
    assert bytes(update["buffers"][0]).startswith(b"\x89PNG")
    assert run(kernel, "life.steps")["text/plain"] == "3"

    own = """
import numpy as np
class Count(ga.World):
    def _setup(self): self.grid = np.zeros((1, 9), np.uint8)
    def _step(self): self.grid[0, self.steps] = 1
    cells = property(lambda self: self.grid.copy())
ga.sweep(Count, seeds=2, steps=4)["filled"].tolist()"""
    assert run(kernel, own)["text/plain"] == "[4, 4]"
    plain = run(kernel, "import sys\nsys.modules['anywidget'] = None\nlife")
    assert set(plain) == {"text/plain", "image/png"}
