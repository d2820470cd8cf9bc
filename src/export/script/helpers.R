interp <- function(x, xs, heights) approx(xs, heights, x, yleft = 0, yright = 0)$y

logaddexp <- function(a, b) ifelse(pmax(a, b) == -Inf, -Inf, pmax(a, b) + log1p(exp(-abs(a - b))))

softplus <- function(z) pmax(z, 0) + log1p(exp(-abs(z)))

logit <- function(p) qlogis(p)

inv_logit <- function(z) plogis(z)

mean_of <- function(x) mean(x, na.rm = TRUE)

sd_of <- function(x) sd(x, na.rm = TRUE)

at <- function(x, rows) if (length(x) == 1) x else x[rows]

either <- function(test, yes, no) ifelse(rep_len(test != 0, max(length(test), length(yes), length(no))), yes, no)

picked <- function(x, ...) cbind(x, ...)[cbind(seq_along(x), x + 1)]

rising <- function(...) all(diff(t(cbind(...))) > 0)

log_total <- function(...) log(rowSums(exp(cbind(...))))

filled <- function(x, rows, values) replace(x, rows, values)

with_masses <- function(x, places, log_masses, log_density) {
  if (x %in% places) log_masses[match(x, places)] else log_density
}

pstudent <- function(x, df, location, scale, ...) pt((x - location) / scale, df, ...)

qstudent <- function(p, df, location, scale, ...) location + scale * qt(p, df, ...)

share_between <- function(low, high, cdf, quantile, ...) {
  below <- cdf(low, ...)
  ifelse(below < 0.5, cdf(high, ...) - below, cdf(low, ..., lower.tail = FALSE) - cdf(high, ..., lower.tail = FALSE))
}

draw_between <- function(n, low, high, cdf, quantile, ...) {
  if (high >= 1e300) high <- Inf
  # Only the smaller tail keeps its digits.
  lower <- isTRUE(mean(cdf(low, ...)) < 0.5)
  u <- runif(n)
  quantile(u * cdf(low, ..., lower.tail = lower) + (1 - u) * cdf(high, ..., lower.tail = lower), ..., lower.tail = lower)
}

floor_of <- function(x) floor(x)

edges <- function(low, high, centre, scale, n) {
  # Cells that crowd around the centre, and towards both ends.
  ends <- asinh((c(low, high) - centre) / scale)
  pmin(pmax(centre + scale * sinh(ends[1] + diff(ends) * (1 - cos(pi * (0:n) / n)) / 2), low), high)
}

middles <- function(edges) edges[-1] - diff(edges) / 2

possible <- function(log_density) ifelse(is.finite(log_density), log_density, -1e300)

over_grid <- function(model, points, log_widths, n = 20000) {
  # The quantity at n evenly spaced quantiles of the one unknown.
  heights <- possible(sapply(points, model) + log_widths)
  below <- cumsum(exp(heights - max(heights)))
  sapply(points[findInterval((1:n - 0.5) / n, below / max(below)) + 1], model, TRUE)
}

metropolis <- function(model, centre, own, shared, thin, n = 20000) {
  # The quantity at n steps of a chain. It moves in z, which would be standard normal if the posterior were normal.
  # Odd steps are a random walk. Even ones leave that normal as it is (Cotter and others 2013), and so can be long.
  shared <- matrix(shared, nrow = length(centre))
  point_at <- function(z) centre + own * z + drop(shared %*% z[seq_len(ncol(shared))])
  z <- 0 * centre
  height <- possible(model(point_at(z)))
  sizes <- c(0.5, 1 / sqrt(length(z)))
  draws <- numeric(n)
  for (step in -5000:(n * thin)) {
    kind <- step %% 2 + 1
    size <- sizes[kind] * exp(rnorm(1) / 2)
    if (kind == 1) {
      size <- min(size, 1)
      proposal <- sqrt(1 - size^2) * z + size * rnorm(length(z))
      correction <- sum(proposal^2 - z^2) / 2
    } else {
      proposal <- z + size * rnorm(length(z))
      correction <- 0
    }
    new_height <- possible(model(point_at(proposal)))
    accepted <- log(runif(1)) < new_height - height + correction
    if (accepted) {
      z <- proposal
      height <- new_height
    }
    if (step <= 0) sizes[kind] <- min(sizes[kind] * exp((accepted - 0.25) / 30), 3)
    else if (step %% thin == 0) draws[step / thin] <- model(point_at(z), TRUE)
  }
  batches <- colMeans(matrix(draws <= median(draws), ncol = 40))
  message("The draws are worth about ", signif(min(n, 10 / var(batches)), 2), " independent ones. For more, raise thin.")
  draws
}
