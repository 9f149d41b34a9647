"""The stock segmenter: scikit-image's multiscale features and a random forest of 50 trees.

    forest.py train IMAGES LABELS MODEL [--every-target]
    forest.py segment IMAGES MODEL MASKS

Labels are PNGs named as the images. Masks are written as class indexes, for `thermologit score`.
"""

import argparse
import os
import pickle
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.feature import multiscale_basic_features
from sklearn.ensemble import RandomForestClassifier

SAMPLES = 120_000
UNLABELLED = -1
PICTURES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff"}
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def pictures_in(folder):
    return sorted(path for path in folder.iterdir() if path.suffix.lower() in PICTURES)


def features_of(path):
    """A row for each pixel, and the picture's shape. One thread: the files are what is spread over the cores."""
    luminance = np.asarray(Image.open(path).convert("L"), dtype=np.float32) / 255
    features = multiscale_basic_features(luminance, sigma_min=1, sigma_max=16, workers=1)
    return features.reshape(-1, features.shape[-1]), luminance.shape


def labels_of(path):
    """Class indexes, from 0/255, grey or palette PNGs. A transparent pixel is unlabelled."""
    picture = Image.open(path)
    classes = np.array(picture if picture.mode == "P" else picture.convert("L"), dtype=np.int16)
    classes[classes == 255] = 1
    classes[np.asarray(picture.convert("RGBA"))[..., 3] == 0] = UNLABELLED
    return classes.ravel()


def sample(image, labels, count, every_target, seed):
    classes = labels_of(labels)
    labelled = np.flatnonzero(classes != UNLABELLED)
    chosen = np.random.default_rng(seed).choice(labelled, min(count, len(labelled)), replace=False)
    if every_target:
        chosen = np.union1d(chosen, np.flatnonzero(classes > 0))
    return features_of(image)[0][chosen], classes[chosen]


def train(images, labels, model, every_target):
    pairs = [(image, labels / f"{image.stem}.png") for image in pictures_in(images)]
    pairs = [pair for pair in pairs if pair[1].exists()]
    jobs = [(*pair, SAMPLES // len(pairs), every_target, seed) for seed, pair in enumerate(pairs)]
    with Pool(CORES) as pool:
        features, classes = zip(*pool.starmap(sample, jobs))
    forest = RandomForestClassifier(50, max_depth=14, max_samples=0.5, n_jobs=CORES, random_state=0)
    forest.fit(np.concatenate(features), np.concatenate(classes))
    model.write_bytes(pickle.dumps(forest.set_params(n_jobs=1)))


def load_forest(model):
    global loaded_forest
    loaded_forest = pickle.loads(model.read_bytes())


def segment_one(image, mask):
    features, shape = features_of(image)
    Image.fromarray(loaded_forest.predict(features).reshape(shape).astype(np.uint8)).save(mask)


def segment(images, model, masks):
    masks.mkdir(parents=True, exist_ok=True)
    jobs = [(image, masks / f"{image.stem}.png") for image in pictures_in(images)]
    with Pool(CORES, load_forest, [model]) as pool:
        pool.starmap(segment_one, jobs, chunksize=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for action, paths in [(train, ["images", "labels", "model"]), (segment, ["images", "model", "masks"])]:
        command = commands.add_parser(action.__name__)
        command.set_defaults(action=action)
        for path in paths:
            command.add_argument(path, type=Path)
        if action is train:
            command.add_argument("--every-target", action="store_true", help="add every pixel above class 0")
    arguments = vars(parser.parse_args())
    arguments.pop("action")(**arguments)


if __name__ == "__main__":
    main()
