// During a drag, only the sentence and the controls that changed are rendered again.

import type { JSX } from "preact";
import { useReducer } from "preact/hooks";
import type { Session } from "./session";
import type { Shown } from "./shown";

/** `given` as of the last full render, or what the drag has made of it since. */
export function useLive<Value>(session: Session, id: string, given: Value): Value {
  const [, refresh] = useReducer<number, void>((count) => count + 1, 0);
  const live = session.live.get(id) ?? { value: given, refresh };
  session.live.set(id, live);
  return live.value as Value;
}

export function Sentence({ session, page }: Shown): JSX.Element {
  return <p class="sentence">{useLive(session, "sentence", page.sentence)}</p>;
}
