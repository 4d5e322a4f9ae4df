// Prints the Khronos validator's errors and warnings for each file, as JSON by its name.
const fs = require("fs");
const validator = require("../../build/validator/node_modules/gltf-validator");

async function main(names) {
  const found = {};
  for (const name of names) {
    const report = await validator.validateBytes(fs.readFileSync(name), { maxIssues: 0 });
    found[name] = report.issues.messages
      .filter((each) => each.severity < 2 || each.code.includes("DEGENERATE"))
      .map((each) => `${each.code} ${each.pointer}`);
  }
  console.log(JSON.stringify(found));
}

main(process.argv.slice(2));
