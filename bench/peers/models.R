# Times R from arrays in memory to the slopes' standard errors. Needs MASS, survival and sandwich.
# Usage: Rscript models.R FOLDER MODEL, with what bench/suites/models.ts writes.
suppressMessages({ library(MASS); library(survival); library(sandwich) })
words <- commandArgs(trailingOnly = TRUE)
read <- function(name, kind) readBin(file.path(words[1], name), kind, file.size(file.path(words[1], name)))
y <- read("y", "integer")
extra <- read("extra", "integer")
X <- matrix(read("data", "double"), nrow = length(y), byrow = TRUE)

covariance <- switch(words[2],
  # glm.fit skips the formula and the model frame.
  trials = function() chol2inv(glm.fit(cbind(1, X), cbind(y, extra - y), family = binomial())$R)[-1, -1],
  ordinal = function() vcov(polr(factor(y) ~ X, Hess = TRUE)),
  # With one case a set, Efron's approximation is exact, and quicker than the exact method.
  "matched-1-in-5" = function() vcov(clogit(y ~ X + strata(extra), method = "efron")),
  "matched-4-in-20" = function() vcov(clogit(y ~ X + strata(extra))),
  robust = function() sandwich(glm(y ~ X, family = binomial()))[-1, -1],
  clustered = function() vcovCL(glm(y ~ X, family = binomial()), cluster = extra, type = "HC0")[-1, -1]
)
times <- c()
while (length(times) < 5 && sum(times) < 2) times <- c(times, system.time(result <- covariance())[["elapsed"]])
errors <- sqrt(diag(result))[seq_len(ncol(X))]
cat(sprintf('{"milliseconds": %f, "errors": [%s]}', 1000 * min(times), paste(errors, collapse = ", ")))
