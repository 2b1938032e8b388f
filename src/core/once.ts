/** Defers work until somebody needs it, and shares the result. */
export function once<Value>(work: () => Value): () => Value {
  let done: { value: Value } | undefined;
  return () => {
    done ??= { value: work() };
    return done.value;
  };
}

/** The same for each distinct argument. */
export function onceEach<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const done = new Map<Key, () => Value>();
  return (key) => {
    const result = done.get(key) ?? once(() => work(key));
    done.set(key, result);
    return result();
  };
}
