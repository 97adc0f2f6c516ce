# Prints the seconds and the answer of rms::validate, stats::step and pROC::ci.auc, a line each.
suppressMessages({library(rms); library(pROC)})
d <- read.csv(commandArgs(TRUE)[1])
report <- function(work) {
  times <- numeric(2)
  for (i in 1:2) times[i] <- system.time(answer <- work())[["elapsed"]]
  cat(min(times), format(answer, digits = 12), "\n")
}
set.seed(1)
fitted <- lrm(y ~ ., d, x = TRUE, y = TRUE)
report(function() (validate(fitted, B = 200)["Dxy", "index.corrected"] + 1) / 2)
full <- glm(y ~ ., binomial, d)
report(function() AIC(step(full, trace = 0)))
curve <- roc(d$y, d$x0, levels = 0:1, direction = "<")
report(function() ci.auc(curve, method = "bootstrap", boot.n = 2000, progress = "none")[c(1, 3)])
