const [field, slider] = document.querySelectorAll("input");
const xs = Array.from({ length: 401 }, (_, index) => index / 400);
const plot = new uPlot(
  {
    width: 944,
    height: 560,
    scales: { x: { time: false } },
    axes: [
      { label: "θ, chance of success", grid: { show: false } },
      { label: "Density", grid: { show: false } },
    ],
    series: [
      {},
      { label: "Prior", stroke: "#006cab", width: 2, dash: [7, 6] },
      { label: "Likelihood", stroke: "#007a59", width: 2.5, dash: [1, 6] },
      { label: "Posterior", stroke: "#bd4b00", width: 3 },
      { label: "Interval", fill: "#bd4b0033", width: 0 },
    ],
  },
  [xs],
  document.querySelector("#plot"),
);

function draw() {
  const alpha = slider.valueAsNumber;
  const [prior, likelihood, posterior] = [
    [alpha, 2],
    [8, 4],
    [alpha + 7, 5],
  ].map(([a, b]) => xs.map((x) => jStat.beta.pdf(x, a, b)));
  const [low, high] = [0.025, 0.975].map((p) => jStat.beta.inv(p, alpha + 7, 5));
  plot.setData([
    xs,
    prior,
    likelihood,
    posterior,
    posterior.map((y, at) => (xs[at] >= low && xs[at] <= high ? y : null)),
  ]);
  field.value = alpha;
  const [mean, from, to] = [jStat.beta.mean(alpha + 7, 5), low, high].map((x) => x.toFixed(3));
  document.querySelector("p").textContent =
    `After 7 successes in 10 trials, θ is about ${mean}, and lies in [${from}, ${to}] with probability 95%.`;
}

slider.addEventListener("input", () => requestAnimationFrame(draw));
draw();
