"""Prints the milliseconds of DINOv2-small's forward pass in PyTorch, alone, on 448 x 336 pixels: the best of five.

Usage: pretrained.py SAFETENSORS
"""
import sys
import time
from pathlib import Path

import torch
from transformers import Dinov2Config, Dinov2Model

config = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
model = Dinov2Model.from_pretrained(Path(sys.argv[1]).parent, config=config).eval()
pixels = torch.randn(1, 3, 336, 448)
times = []
with torch.inference_mode():
    for _ in range(5):
        start = time.perf_counter()
        model(pixels)
        times.append(time.perf_counter() - start)
print(1000 * min(times))
