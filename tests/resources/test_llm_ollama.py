"""The server back end against a real Ollama on loopback, which serves the weights that the local back end loads."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
lazy import huggingface_hub

from cas_components.resources.language_model import LanguageModel
from cas_components.resources.language_model.base import Message, Prompt

pytestmark = [pytest.mark.ollama, pytest.mark.neural]
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT_TOKENS = 512
STARTUP_TIMEOUT_SECONDS = 60
INSTRUCTIONS = "Reply with 0 if the answer is wrong, 1 if partly right, 2 if right. Question: Why does ice float?"
EXAMPLES = (("user", "It is less dense."), ("assistant", "2"), ("user", "It is cold."), ("assistant", "0"))


def wait_until_listening(port, process):
    deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    pytest.fail("Ollama has not started.")


@pytest.fixture
def ollama_url(tmp_path):
    if not shutil.which("ollama"):
        pytest.skip("ollama is absent")
    weights = Path(huggingface_hub.snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"]))
    # Ollama does not follow the symbolic links of the Hugging Face cache.
    shutil.copytree(weights, tmp_path / "weights")
    (tmp_path / "Modelfile").write_text("FROM ./weights\nPARAMETER num_thread 1\n")
    with socket.create_server(("127.0.0.1", 0)) as reservation:
        port = reservation.getsockname()[1]
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT_TOKENS),
        "OLLAMA_NO_CLOUD": "1",
    }
    with subprocess.Popen(["ollama", "serve"], env=environment) as process:
        try:
            wait_until_listening(port, process)
            subprocess.run(["ollama", "create", "smollm"], cwd=tmp_path, env=environment, check=True)
            yield f"127.0.0.1:{port}"
        finally:
            process.terminate()
    shutil.rmtree(tmp_path)  # It holds three copies of the weights.


def create_prompt(answer):
    messages = [("system", INSTRUCTIONS), *EXAMPLES, ("user", answer)]
    return Prompt(tuple(Message(*message) for message in messages), ("0", "1", "2"))


def test_ollama_agrees_with_the_local_back_end_and_reports_an_overflow(ollama_url):
    prompts = [create_prompt(answer) for answer in ("Its density is lower.", "By magic.", "Es enthält Luft.")]
    expected = dict(LanguageModel.open("en", f"{MODEL}#float32").backend.score_prompts(prompts))
    server = LanguageModel.open("en", ollama_url)
    actual = dict(server.backend.score_prompts([*prompts, create_prompt("word " * CONTEXT_TOKENS)]))
    assert server.version.startswith("smollm:latest@")
    assert actual == {index: pytest.approx(row, abs=0.02) for index, row in expected.items()} | {3: None}
