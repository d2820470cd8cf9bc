// What shows in place of a figure.

import type { JSX } from "preact";
import type { Shown } from "./shown";

export function Broken({ session, page, isPage }: Shown): JSX.Element {
  const [key, message] = page.broken ?? [];
  // The link is sound, and waits for the whole core.
  if (key === "rest") return <div class="broken" role={isPage ? "main" : undefined} />;
  return (
    <div class="broken" role={isPage ? "main" : undefined}>
      <div role="alert">
        <h2>This {isPage ? "link" : "scenario"} cannot be shown</h2>
        <p>
          {key !== "end" && (
            <>
              The part <code>{key}</code> is wrong.{" "}
            </>
          )}
          {message}
        </p>
      </div>
      {isPage && (
        <button type="button" onClick={() => session.visit(session.core.api.welcome())}>
          Start afresh
        </button>
      )}
    </div>
  );
}

export function Crash({ link }: { link: string }): JSX.Element {
  return (
    <div class="lens light full">
      <div class="broken" role="alert">
        <h2>Bayes Lens has stopped</h2>
        <p>
          This is a bug, and no fault of yours. Reload the page to go on from this link, or go Back if it stops again:
        </p>
        <a href={link}>{link}</a>
      </div>
    </div>
  );
}

export function NoStart({ error, retry }: { error: unknown; retry: () => void }): JSX.Element {
  return (
    <p class="no-start" role="alert">
      Bayes Lens could not start. {error instanceof Error ? error.message : String(error)}{" "}
      <button type="button" onClick={retry}>
        Try again
      </button>
    </p>
  );
}

export function Fetching({ session: { rest } }: Shown): JSX.Element | null {
  if (rest.status === "idle") return null;
  return rest.status === "fetching" ? (
    <p class="fetching" role="status">
      Fetching the rest of Bayes Lens…
    </p>
  ) : (
    <p class="fetching" role="alert">
      That needs a part of Bayes Lens that could not be fetched. Check the connection.
      <button type="button" onClick={() => rest.serve()}>
        Try again
      </button>
    </p>
  );
}
