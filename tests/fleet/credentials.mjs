// An operator, an account and its users' credentials files, as NATS's `nsc` would make them.
import { generateKeyPairSync, sign } from "node:crypto";

const ROLES = { operator: 14 << 3, account: 0, user: 20 << 3 };
const SEED = 18 << 3;

/** Base32, after a CRC-16. */
function encode(bytes) {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  return [...bytes, crc & 255, crc >> 8]
    .map((byte) => byte.toString(2).padStart(8, "0"))
    .join("")
    .replace(
      /.{1,5}/g,
      (bits) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[parseInt(bits.padEnd(5, "0"), 2)],
    );
}

function identity(type) {
  const { privateKey } = generateKeyPairSync("ed25519");
  const { x, d } = privateKey.export({ format: "jwk" });
  const role = ROLES[type];
  return {
    type,
    privateKey,
    id: encode([role, ...Buffer.from(x, "base64url")]),
    seed: encode([SEED | (role >> 5), (role & 31) << 3, ...Buffer.from(d, "base64url")]),
  };
}

function token(issuer, subject, claims) {
  const text = [
    { typ: "JWT", alg: "ed25519-nkey" },
    { iss: issuer.id, sub: subject.id, nats: { type: subject.type, version: 2, ...claims } },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${text}.${sign(null, Buffer.from(text), issuer.privateKey).toString("base64url")}`;
}

const unlimited = (...names) => Object.fromEntries(names.map((name) => [name, -1]));

export function operatorSetup() {
  const [operator, system, account] = ["operator", "account", "account"].map(identity);
  const ofUsers = unlimited("subs", "data", "payload");
  const limits = {
    ...ofUsers,
    ...unlimited("conn", "mem_storage", "disk_storage", "streams", "consumer"),
  };
  const config = `
    operator: "${token(operator, operator)}"
    system_account: ${system.id}
    resolver: MEMORY
    resolver_preload: {
      ${system.id}: "${token(operator, system)}"
      ${account.id}: "${token(operator, account, { limits })}"
    }`;
  const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n\n`;
  const credentials = (user = identity("user")) =>
    block("NATS USER JWT", token(account, user, ofUsers)) + block("USER NKEY SEED", user.seed);
  return { config, credentials };
}
