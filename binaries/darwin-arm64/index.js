module.exports = require("node:path").join(__dirname, "ndkit.node");
