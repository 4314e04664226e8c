"""Times a training step under `cuerr run` and without. The two processes take turns on the GPU."""

import importlib.util
import subprocess
import sys
import time
from pathlib import Path

from bench import report

COMMAND = Path(__file__).resolve().parents[3] / "build/prefix/bin/cuerr"
ROUNDS, STEPS = 200, 2  # many short turns, since a shared host varies by more than the goal


def train():
    """For each line of standard input, print the milliseconds of a step."""
    import torch

    layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, 12).cuda()
    optimizer = torch.optim.AdamW(model.parameters())
    batch = torch.randn(16, 512, 1024, device="cuda")
    for _ in sys.stdin:
        start = time.perf_counter()
        for _ in range(STEPS):
            with torch.autocast("cuda", torch.bfloat16):
                model(batch).square().mean().backward()
            optimizer.step()
            optimizer.zero_grad()
        torch.cuda.synchronize()
        print((time.perf_counter() - start) * 1000 / STEPS, flush=True)


def take_turn(trainer):
    print(file=trainer.stdin, flush=True)
    return float(trainer.stdout.readline())


def take_turns(armed, bare, number):
    """Return a sample of each. They go first in turn, so that neither gains from its place."""
    if number % 2:
        return take_turn(armed), take_turn(bare)
    peer = take_turn(bare)
    return take_turn(armed), peer


def compare():
    command = [sys.executable, "-m", __spec__.name, "train"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([COMMAND, "run", *command], **pipes) as armed,
        subprocess.Popen(command, **pipes) as bare,
    ):
        _, *pairs = [take_turns(armed, bare, number) for number in range(ROUNDS + 1)]
    ours, peer = zip(*pairs, strict=True)
    report.row("a training step under cuerr run, all turns", ours, "without", peer, "ms")
    # A busy host only adds time, and moves even two bare processes' medians 3% apart.
    ours, peer = (sorted(turns)[: ROUNDS // 10] for turns in (ours, peer))
    report.row("the fastest tenth of those turns", ours, "without", peer, "ms", ratio=1.01)


if __name__ == "__main__":
    if sys.argv[1:] == ["train"]:
        train()
    elif Path("/dev/nvidiactl").exists() and importlib.util.find_spec("torch"):
        compare()
    else:
        report.note("a training step under cuerr run", "SKIPPED: it needs a GPU and PyTorch")
