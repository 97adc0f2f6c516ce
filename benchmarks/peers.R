# Usage: Rscript peers.R job data.csv. Prints the job's least processor time, then its answer.
arguments <- commandArgs(TRUE)
d <- read.csv(arguments[2])
model <- reformulate(paste0("x", 0:9), "y")
use <- function(package) suppressMessages(library(package, character.only = TRUE))

# Each prepares whatever is not timed, and returns the work.
jobs <- list(
  bootstrap = function() {
    use("pROC")
    curve <- roc(d$y, d$x0, levels = 0:1, direction = "<")
    function() ci.auc(curve, method = "bootstrap", boot.n = 2000, progress = "none")[c(1, 3)]
  },
  validate = function() {
    use("rms")
    fitted <- lrm(model, d, x = TRUE, y = TRUE)
    function() (validate(fitted, B = 200)["Dxy", "index.corrected"] + 1) / 2
  },
  step = function() {
    full <- glm(model, binomial, d)
    function() AIC(step(full, trace = 0))
  },
  survey = function() {
    use("survey")
    function() {
      design <- svydesign(~cluster, weights = ~weight, data = d)
      fitted <- svyglm(model, design, family = quasibinomial)
      c(coef(fitted), SE(fitted))
    }
  },
  horizon = function() {
    use("riskRegression")
    use("prodlim")
    use("survival")
    function() {
      scored <- Score(list(d$x0), Hist(time, y) ~ 1, d, times = 1, metrics = "auc", null.model = FALSE)
      unlist(scored$AUC$score[, c("AUC", "se")])
    }
  },
  impute = function() {
    use("mice")
    function() {
      imputed <- mice(d, m = 20, method = "norm", printFlag = FALSE)
      fits <- lapply(complete(imputed, "all"), function(copy) glm(model, binomial, copy))
      unlist(summary(pool(fits))[, c("estimate", "std.error")])
    }
  },
  lasso = function() {
    use("glmnet")
    x <- as.matrix(d[grep("^x", names(d))])
    function() {
      # `strength` is the one that rocwidget chose, with other folds.
      tuned <- cv.glmnet(x, d$y, family = "binomial", nfolds = 10)
      nearest <- which.min(abs(log(tuned$lambda / d$strength[1])))
      excess <- (tuned$cvm[nearest] - min(tuned$cvm)) / tuned$cvsd[nearest]
      c(excess, tuned$lambda[nearest], predict(tuned, x, s = tuned$lambda[nearest], type = "response"))
    }
  }
)

set.seed(1)
work <- jobs[[arguments[1]]]()
times <- numeric()
while (length(times) < 2 || sum(times) < 2) times <- c(times, sum(system.time(answer <- work())[1:2]))
cat(min(times), format(answer, digits = 12), "\n")
