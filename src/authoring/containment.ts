/** Says what each `allow` of the rubric opens, here and on Gradescope. */
import { type Assignment, itemsOf } from '../assignment/assignment.js';
import { PERMISSIONS } from '../core/limits.js';
import { listOf } from '../core/text.js';
import { type Containment, openedBy } from '../sandbox/containment.js';
import { type Remark, warning } from './trial.js';

/** The least that its containers may offer. */
const GRADESCOPE: Containment = { unconfined: false, ownUser: true, landlock: 0, namespaces: false };

export function checkContainment(assignment: Assignment, here: Containment): Remark[] {
  return PERMISSIONS.flatMap((permission) => {
    const items = itemsOf(assignment).filter((item) =>
      ('limits' in item ? item.limits.allow : item.needs.permissions)?.includes(permission),
    );
    const [openHere, openThere] = [!here.unconfined && openedBy(permission, here), openedBy(permission, GRADESCOPE)];
    const sentences =
      openHere && openHere === openThere
        ? [`On this machine, and on Gradescope, student code can then ${openHere}.`]
        : [
            openHere && `On this machine student code can then ${openHere}.`,
            openThere && `On Gradescope, where there may be no namespaces, student code can then ${openThere}.`,
          ].filter(Boolean);
    if (items.length === 0 || sentences.length === 0) return [];
    const advice =
      permission === 'sockets'
        ? ["It could send a hidden test's input away, so allow sockets only on the items that need them."]
        : [];
    const names = listOf(items.map(({ id }) => `"${id}"`));
    return warning([`"allow: ${permission}" holds for ${names}.`, ...sentences, ...advice].join(' '));
  });
}
