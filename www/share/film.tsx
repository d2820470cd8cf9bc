// Saves a figure that plays as an animated GIF.

import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { inTurn, workOut } from "../engine/aside";
import type { Shown } from "../lens/shown";
import { download } from "./files";

/** On a lens of its own, so that the one on show stays where it is. */
async function record({ session, screen }: Shown, report: (share: number) => void, signal: AbortSignal): Promise<void> {
  const { core } = session;
  const lens = new core.api.Lens(session.lens.text());
  await workOut(core, lens, signal);
  const film = core.api.Film.of(lens, document.createElement("canvas"), screen.dark);
  const stops = film?.stops() ?? 0;
  for (let stop = 0; film && stop < stops && !signal.aborted; stop++) {
    film.seek(lens, stop);
    await workOut(core, lens, signal);
    film.record(lens, stop);
    report((stop + 1) / stops);
  }
  lens.free();
  const gif = film?.finish();
  if (gif && !signal.aborted) download("bayes-lens.gif", new Blob([gif as BlobPart], { type: "image/gif" }));
}

export function FilmButton(shown: Shown): JSX.Element {
  const [share, setShare] = useState<number | null>(null);
  // Closing the dialog gives the film up.
  const stop = useMemo(() => new AbortController(), []);
  useEffect(() => () => stop.abort(), [stop]);

  function start(): void {
    if (share !== null) return;
    setShare(0);
    inTurn(() => record(shown, setShare, stop.signal)).finally(() => setShare(null));
  }
  return (
    <button type="button" aria-disabled={share !== null} onClick={start}>
      {share === null ? "Film (GIF)" : `Filming, ${Math.round(100 * share)}%`}
    </button>
  );
}
