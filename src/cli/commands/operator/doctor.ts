import { checkDatabase } from "../../../bot/doctor/check-database.js";
import { checkGitHub } from "../../../bot/doctor/check-github.js";
import { readSettings } from "../../../bot/settings.js";
import { loadEnvironment } from "../../environment.js";

export async function doctorCommand(): Promise<void> {
  const settings = readSettings(await loadEnvironment());
  const diagnoses = [...(await checkGitHub(settings)), ...(await checkDatabase(settings))];
  for (const { subject, detail, fix } of diagnoses) {
    console.log(`${fix ? "FIX" : "ok "}  ${subject}: ${detail}`);
    if (fix) console.log(`     ${fix}`);
  }
  if (diagnoses.some(({ fix }) => fix)) process.exitCode = 1;
}
