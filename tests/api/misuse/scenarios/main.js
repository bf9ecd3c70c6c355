// Runs one scenario against the built package, and prints its result: main.js MODULE.EXPORT [JSON_ARGUMENT…]
const [module, name] = process.argv[2].split('.');
const scenarios = await import(`./${module}.js`);
console.log(JSON.stringify(await scenarios[name](...process.argv.slice(3).map((argument) => JSON.parse(argument)))));
