/** Defers work until somebody needs it, and shares the result. */
export function once<Value>(work: () => Value): () => Value {
  let done: { value: Value } | undefined;
  return () => {
    done ??= { value: work() };
    return done.value;
  };
}

/** The same for each distinct argument. The result for an object lasts no longer than the object. */
export function onceEach<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const [ofValues, ofObjects] = [new Map(), new WeakMap()];
  return (key) => {
    const done = (typeof key === 'object' && key ? ofObjects : ofValues) as Map<Key, Value>;
    if (!done.has(key)) done.set(key, work(key));
    return done.get(key) as Value;
  };
}
