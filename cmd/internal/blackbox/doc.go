// Package blackbox tests the built commands through real pipes, files and terminals.
//
// To cover a new topic, add a script to testdata. Its language is that of
// github.com/rogpeppe/go-internal/testscript, with these commands besides:
//
//	sh 'LINE'                       run a line of bash, with errexit and pipefail
//	fails STATUS 'LINE' PATTERN     the line exits so, with one line of error that matches
//	within LOW HIGH COLUMN [KEY=VALUE...]
//	                                in the TSV just printed, the chosen rows lie in the range
//
// $SMALL holds the flags of a quick gsim-pop, $PIPELINES that folder, and $GSIM_REFERENCE_DIR the reference data.
// The conditions [reference] and [python:MODULE] say whether those data or that module are there.
package blackbox
