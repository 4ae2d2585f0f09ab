# The R peers. Each job reads its input, computes and writes, and adds the seconds of its computation alone to the file core.
args <- commandArgs(trailingOnly = TRUE)
ids <- read.table(paste0(args[2], ".fam"))[[2]]
records <- read.delim(if (args[1] == "reml") paste0(args[2], ".tsv") else args[3])
records <- records[records$set == "train", ]
train <- match(records$id, ids)
y <- records$y
invisible(loadNamespace("gaston"))

computing <- function(work) {
  cat(system.time(work)[["elapsed"]], "\n", file = "core", append = TRUE)
  work
}

centred_counts <- function() {
  x <- scale(gaston::as.matrix(gaston::read.bed.matrix(args[2], verbose = FALSE)), scale = FALSE)
  x[is.na(x)] <- 0
  x
}

predictions <- switch(args[1],
  reml = {
    whole <- lapply(args[-(1:2)], function(file) matrix(readBin(file, "numeric", length(ids)^2, size = 4), length(ids)))
    k <- lapply(whole, function(matrix) matrix[train, train])
    fit <- computing(if (length(k) == 1) {
      gaston::lmm.diago(y, eigenK = eigen(k[[1]], symmetric = TRUE), verbose = FALSE)
    } else {
      gaston::lmm.aireml(y, K = k, verbose = FALSE)
    })
    Reduce(`+`, Map(function(matrix, tau) tau * matrix[, train] %*% fit$Py, whole, fit$tau))
  },
  svm = {
    x <- centred_counts()
    computing(predict(e1071::svm(x[train, ], y), x))
  },
  bayesb = {
    x <- centred_counts()
    known <- x[train, ]
    iterations <- as.integer(args[4])
    fit <- computing(BGLR::BGLR(y, response_type = args[5], ETA = list(list(X = known, model = "BayesB")),
                                nIter = iterations, burnIn = iterations %/% 6, verbose = FALSE, saveAt = "out."))
    x %*% fit$ETA[[1]]$b
  }
)
write(predictions, "out.txt")
