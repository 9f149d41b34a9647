"""Records what PyTorch's DINOv2 and SAM 2.1 give, for test/pretrained/networks.test.ts.

Usage: python bench/peers/record_pretrained.py MODELS > test/pretrained/fixtures/pytorch.json
"""
import json
import sys

import torch
import transformers
from torch.nn.functional import interpolate
from transformers import Dinov2Model, Sam2Config, Sam2Model

SAMPLES = 200
SAM_SIZE = 512


def picture(width, height, planes):
    """Waves with a bright ellipse on them. test/pretrained/pictures.ts draws the same."""
    plane, y, x = torch.meshgrid(*(torch.arange(n, dtype=torch.float64) for n in (planes, height, width)), indexing="ij")
    inside = ((x / width - 0.4) / 0.25) ** 2 + ((y / height - 0.55) / 0.2) ** 2 < 1
    return (0.3 + 0.15 * torch.sin(x / 7 + plane) * torch.cos(y / 11) + 0.45 * inside).float()[None]


def pixels(image, size):
    mean = torch.tensor([0.485, 0.456, 0.406])[:, None, None]
    deviation = torch.tensor([0.229, 0.224, 0.225])[:, None, None]
    return (interpolate(image, size, mode="bilinear", antialias=True) - mean) / deviation


def sample(tensor):
    """Values at a prime stride, so that they fall on all rows, columns and channels."""
    values = tensor.flatten()
    return [round(values[i * 7919 % len(values)].item(), 5) for i in range(SAMPLES)]


def backbone(folder):
    model = Dinov2Model.from_pretrained(folder)
    for width, height, planes, size, grid, blocks in [
        (320, 240, 1, 224, (12, 16), [6, 9, 12]),
        (90, 130, 3, 168, (12, 8), [3]),
    ]:
        image = pixels(picture(width, height, planes), [14 * side for side in grid])
        hidden = model(image, output_hidden_states=True).hidden_states
        tokens = [model.layernorm(hidden[block])[0] for block in blocks]
        yield {
            "picture": [width, height, planes],
            "options": {"size": size, "blocks": blocks},
            "grid": grid,
            "values": sample(torch.cat(tokens, 1)[1:]),
            "summary": sample(tokens[-1][0]),
        }


def outliner(folder):
    config = Sam2Config.from_pretrained(folder)
    config.prompt_encoder_config.image_size = SAM_SIZE
    config.vision_config.backbone_feature_sizes = [[SAM_SIZE // step] * 2 for step in (4, 8, 16)]
    config.mask_decoder_config.dynamic_multimask_via_stability = False
    model = Sam2Model.from_pretrained(folder, config=config)
    embeddings = model.get_image_embeddings(pixels(picture(320, 240, 1), [SAM_SIZE] * 2))
    previous = None
    # Points are fractions of the picture. Roles: 0 outside, 1 inside, 2 and 3 a box's corners.
    for points, roles in [([[0.15, 0.35], [0.65, 0.75]], [2, 3]), ([[0.4, 0.5], [0.6, 0.55]], [1, 0])]:
        prompt = {
            "image_embeddings": embeddings,
            "input_points": torch.tensor([[points]]) * SAM_SIZE - 0.5,
            "input_labels": torch.tensor([[roles]]),
            "input_masks": previous,
        }
        answers = [model(**prompt, multimask_output=several) for several in (False, True)]
        yield {
            "points": points,
            "roles": roles,
            "logits": sample(torch.cat([answer.pred_masks for answer in answers], 2)),
            "scores": torch.cat([answer.iou_scores for answer in answers], 2).flatten().tolist(),
        }
        previous = answers[0].pred_masks[0]


with torch.no_grad():
    record = {
        "tool": f"PyTorch {torch.__version__}, transformers {transformers.__version__}",
        "backbone": list(backbone(f"{sys.argv[1]}/facebook/dinov2-small")),
        "outliner": list(outliner(f"{sys.argv[1]}/facebook/sam2.1-hiera-tiny")),
    }
print(json.dumps(record))
