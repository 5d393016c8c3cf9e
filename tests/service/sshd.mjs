// A real sshd. Needs tests/support/scratch-system.
import { existsSync } from "node:fs";
import { until } from "../support/until.mjs";
import { releaseBuild } from "../support/world.mjs";

/** Starts an sshd whose sessions have a host name of their own, and gives the ssh command for it. */
export async function startSshd(world) {
  for (const key of ["host", "user"])
    await world.output(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", world.path(key)]);
  const config = world.write(
    "sshd_config",
    [
      "ListenAddress 127.0.0.1:2222",
      `HostKey ${world.path("host")}`,
      `AuthorizedKeysFile ${world.path("user.pub")}`,
      "StrictModes no",
      "UsePAM yes",
      "PidFile none",
      "StreamLocalBindUnlink yes",
    ].join("\n"),
  );
  const sshd = world.start([
    "unshare",
    "--uts",
    "sh",
    "-c",
    'hostname far && exec "$0" -De -f "$1"',
    ["/usr/sbin/sshd", `${releaseBuild}/sshd/usr/sbin/sshd`].find(existsSync),
    config,
  ]);
  await until(
    () => sshd.err.includes("listening"),
    () => sshd.err,
  );
  const known = world.write("known_hosts", `[127.0.0.1]:2222 ${world.read("host.pub")}`);
  return [
    "ssh",
    "-F",
    "none",
    "-i",
    world.path("user"),
    "-o",
    "IdentitiesOnly=yes",
    "-o",
    "BatchMode=yes",
    "-o",
    `UserKnownHostsFile=${known}`,
    "-p",
    "2222",
    "root@127.0.0.1",
  ];
}
