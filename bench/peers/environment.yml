# The peers that the benchmark runs: micromamba create -p ./peers -f bench/peers/environment.yml
channels: [conda-forge]
dependencies:
  - python=3.11
  # Regression and tables
  - scikit-learn
  - statsmodels
  - glum
  - pandas
  - polars
  - pyarrow
  - r-base
  - r-mass
  - r-survival
  - r-sandwich
  # Images
  - scikit-image
  - onnx
  - onnxruntime
  - pytorch-cpu
  - transformers
  # Maps
  - rasterio
  - rasterstats
  - exactextract
