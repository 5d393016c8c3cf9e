/* libplanlatch: the types, framing and client of the planlatch protocol.
 *
 * Functions that can fail return false or NULL and fill in a struct planlatch_error. Decoders
 * allocate nothing: their results point into the JSON value, which must outlive them. Encoders
 * return a new reference. */
#pragma once

#include <planlatch/client.h>
#include <planlatch/error.h>
#include <planlatch/framing.h>
#include <planlatch/link.h>
#include <planlatch/outcome.h>
#include <planlatch/paths.h>
#include <planlatch/plan.h>
#include <planlatch/request.h>
#include <planlatch/response.h>
#include <planlatch/value.h>
