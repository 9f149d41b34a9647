# The peers that the benchmark runs: micromamba create -p ./peers -f bench/peers/environment.yml
channels: [conda-forge]
dependencies: [python=3.11, scikit-learn, scikit-image, statsmodels, glum, pandas]
