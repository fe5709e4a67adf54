import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** Native modules make their typed arrays outside Jest's sandbox, where `instanceof` would fail. */
const NATIVE = { Float32Array, Int32Array, Uint8Array, ArrayBuffer };

/** Each read of a global goes through Jest's proxy, which costs far more than arithmetic. A constant does not. */
const CONSTANTS = [
  ...Object.keys(NATIVE),
  ...'Array BigInt Buffer Float64Array JSON Map Math Number Object Promise Set String Symbol'.split(' '),
];

export default class NativeEnvironment extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    Object.assign(this.global, NATIVE);
    runInContext(`const { ${CONSTANTS.join()} } = globalThis`, this.context);
  }
}
