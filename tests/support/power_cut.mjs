// Replays a trace of disk_trace.c on a disk that promises no more than POSIX does: what was not
// synced may be lost, in part, or land in any order.
const SECTOR = 512;
const FOLDER = "planlatch";

export function readTrace(bytes) {
  const entries = [];
  for (let at = 0; at < bytes.length;) {
    const end = bytes.indexOf("\n", at);
    const [what, name, number, length] = bytes.toString("latin1", at, end).split(" ");
    at = end + 1 + Number(length);
    entries.push({ what, name, number: Number(number), data: bytes.subarray(end + 1, at) });
  }
  return entries;
}

/** A file's bytes, which grow with zeros. */
class Contents {
  constructor(bytes = Buffer.alloc(0)) {
    this.room = Buffer.from(bytes);
    this.size = bytes.length;
  }

  get bytes() {
    return this.room.subarray(0, this.size);
  }

  resize(size) {
    if (size > this.room.length) this.room = Buffer.concat([this.bytes], size * 2);
    if (size > this.size) this.room.fill(0, this.size, size);
    this.size = size;
  }

  apply({ what, number, data }) {
    if (what === "truncate") return this.resize(number);
    this.resize(Math.max(this.size, number + data.length));
    data.copy(this.room, number);
  }
}

/** A write, as the parts that a disk keeps or loses whole. */
function sectorsOf(change) {
  if (change.what !== "write") return [change];
  const parts = [];
  for (let at = 0, end; at < change.data.length; at = end) {
    end = at + SECTOR - ((change.number + at) % SECTOR);
    parts.push({ ...change, number: change.number + at, data: change.data.subarray(at, end) });
  }
  return parts;
}

/** Those of the unsynced changes that reach the disk. Each cut has its own kind of luck. */
function survivors(changes, random) {
  const lostOneIn = [1, 2, 10, 200][random(4)];
  const spared = random(2) ? 0 : random(changes.length + 1);
  const parts = changes.slice(spared).flatMap(random(2) ? sectorsOf : (change) => change);
  const kept = parts.filter(({ what }) => random(what === "write" ? lostOneIn : 2));
  for (let swaps = random(2) * kept.length; swaps > 0; swaps--) {
    const [a, b] = [random(kept.length), random(kept.length)];
    [kept[a], kept[b]] = [kept[b], kept[a]];
  }
  return [...changes.slice(0, spared), ...kept];
}

const newFile = (bytes) => ({ synced: new Contents(bytes), unsynced: [] });

export class Disk {
  /** By name: each file that it has stood for since the folder was synced. Undefined is none. */
  #names = new Map();
  /** By thread: what the sync that is under way will have made sure of. */
  #syncs = new Map();

  constructor(database) {
    this.#names.set("planlatch.db", [newFile(database)]).set("planlatch.db-wal", [undefined]);
  }

  #file(name) {
    const files = this.#names.get(name);
    if (!files.at(-1)) files.push(newFile());
    return files.at(-1);
  }

  #startSync(name) {
    if (name === FOLDER) {
      const seen = [...this.#names.values()].map((files) => [files, files.at(-1)]);
      return () => seen.forEach(([files, file]) => files.splice(0, files.lastIndexOf(file)));
    }
    const { synced, unsynced } = this.#file(name);
    const last = unsynced.at(-1);
    return () => unsynced.splice(0, unsynced.indexOf(last) + 1).forEach((c) => synced.apply(c));
  }

  take(entry) {
    const { what, name, number } = entry;
    if (what === "write" || what === "truncate") this.#file(name).unsynced.push(entry);
    else if (what === "unlink") this.#names.get(name).push(undefined);
    else if (what === "sync") this.#syncs.set(number, this.#startSync(name));
    else if (what === "synced") this.#syncs.get(number)();
  }

  /** The files after a power cut now, as pairs of a name and its bytes. */
  cut(random) {
    return [...this.#names].flatMap(([name, files]) => {
      const file = files[random(files.length)];
      if (!file) return [];
      const contents = new Contents(file.synced.bytes);
      for (const change of survivors(file.unsynced, random)) contents.apply(change);
      return [[name, contents.bytes]];
    });
  }
}
