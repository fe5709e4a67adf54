import { TestEnvironment } from 'jest-environment-node';

/** Native modules make their typed arrays outside Jest's sandbox, where `instanceof` would fail. */
export default class NativeEnvironment extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    Object.assign(this.global, { Float32Array, Int32Array, Uint8Array, ArrayBuffer });
  }
}
