# The R side of the benchmarks: prints the seconds that a peer's computation takes, leaving out its reading.
args <- commandArgs(trailingOnly = TRUE)
bed <- gaston::read.bed.matrix(args[2], verbose = FALSE)
records <- read.delim(args[3])
records <- records[records$set == "train", ]
x <- gaston::as.matrix(bed)[match(records$id, bed@ped$id), ]
y <- records$y

relationships <- function() {
  p <- colMeans(x) / 2
  h <- 2 * p * (1 - p)
  z <- sweep(x, 2, 2 * p)
  w <- sweep((x == 1) - sweep(z, 2, 1 - 2 * p, "*"), 2, h)
  list(tcrossprod(z) / sum(h), tcrossprod(w) / sum(h^2))
}

job <- switch(args[1],
  reml = {
    k <- relationships()[[1]]
    function() gaston::lmm.diago(y, eigenK = eigen(k, symmetric = TRUE), verbose = FALSE)
  },
  reml_d = {
    k <- relationships()
    function() gaston::lmm.aireml(y, K = k, verbose = FALSE)
  },
  svm = {
    everyone <- gaston::as.matrix(bed)
    function() predict(e1071::svm(x, y), everyone)
  },
  bayesb = {
    x <- scale(x, scale = FALSE)
    rm(bed)
    iterations <- as.integer(args[4])
    function() {
      BGLR::BGLR(y, response_type = args[5], ETA = list(list(X = x, model = "BayesB")),
                 nIter = iterations, burnIn = iterations %/% 6, verbose = FALSE, saveAt = "bglr-")
    }
  }
)
cat(sprintf("%.3f\n", system.time(job())[["elapsed"]]))
