/** Says in plain words what keeps a run in on this machine. */
import type { Permission } from '../core/limits.js';

export interface Containment {
  unconfined: boolean;
  /** Each run has a user of its own, which takes root. */
  ownUser: boolean;
  /** Its version, or 0. */
  landlock: number;
  namespaces: boolean;
}

/** Landlock's version that covers sockets in files. */
const GUARDS_SOCKET_FILES = 9;

/** Landlock's version that keeps signals in. Before it, the filter lets a run of our own user signal only its first group. */
const GUARDS_SIGNALS = 6;

export const maySignalChildren = ({ unconfined, ownUser, landlock }: Containment): boolean =>
  unconfined || ownUser || landlock >= GUARDS_SIGNALS;

export function describeContainment({ unconfined, ownUser, landlock, namespaces }: Containment): string {
  if (unconfined) return 'Student code is not contained: it has limits on time and memory, and all of your rights.';
  return [
    `Student code runs as ${ownUser ? 'a user of its own' : 'your user'}, behind a filter of system calls.`,
    landlock > 0
      ? `Landlock (version ${landlock}) hides every file but the system's and its own.`
      : "There is no Landlock, so file permissions keep it from the course's files.",
    namespaces
      ? 'Namespaces give it a private /tmp and network.'
      : 'There are no namespaces, so an item that allows sockets opens the network.',
  ].join(' ');
}

/** What a permission opens beyond the run itself, if anything. It continues "Student code can ...". */
export function openedBy(permission: Permission, { ownUser, landlock, namespaces }: Containment): string | undefined {
  const whose = ownUser ? 'that are open to every user' : 'that are open to you';
  if (permission === 'terminal') return ownUser ? undefined : 'read from and write to your other terminals';
  if (permission === 'ipc') {
    if (namespaces) return undefined;
    return `use the machine's shared memory, queues and semaphores ${whose}${ownUser ? '' : ', and leave its own behind'}`;
  }
  if (!namespaces)
    return "connect to every address that the machine can reach, the internet and the machine's own services included";
  return landlock >= GUARDS_SOCKET_FILES ? undefined : `connect to Unix sockets outside /run and /tmp ${whose}`;
}
