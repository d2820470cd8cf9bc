// Tracing the main thread.

/** In milliseconds of the thread's own CPU time, which a busy worker beside it does not lengthen. */
export async function longestTask(browser, page, work) {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "__metadata"] });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mains = traceEvents.filter((it) => it.name === "thread_name" && it.args.name === "CrRendererMain");
  const tasks = traceEvents.filter(
    (it) => it.name === "RunTask" && mains.some((main) => main.pid === it.pid && main.tid === it.tid),
  );
  if (tasks.length === 0) throw new Error("The trace has no tasks.");
  return tasks.reduce((longest, task) => Math.max(longest, task.tdur ?? 0), 0) / 1000;
}
