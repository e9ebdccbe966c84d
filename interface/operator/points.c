#include "interface/operator/points.h"

#include "interface/operator/assembly/stored.h"
#include "interface/operator/field.h"
#include "interface/operator/ready.h"

int OperatorSetPoints(CeedOperator op, CeedElemRestriction points, CeedVector coordinates) {
  CEED_CALL(OperatorCheckSamePoints(op, points, NULL));
  if (op->is_ready) CEED_CALL(OperatorCheckPoints(op, points));
  if (points != op->points) {
    CEED_CALL(TermDetachAssembled(op));
    ObjectRelease(op->assembled_layout);
    op->assembled_layout = NULL;
  }
  TermOutdateAssembled(op);
  ObjectRetain(points);
  ObjectRetain(coordinates);
  ObjectRelease(op->points);
  ObjectRelease(op->coordinates);
  op->points      = points;
  op->coordinates = coordinates;
  op->num_points  = points->max_points;
  if (op->is_ready) TermBindPoints(op);
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorAtPointsSetPoints(CeedOperator op, CeedElemRestriction rstr_points, CeedVector point_coords) {
  CEED_ENTER(op);
  const Ceed ceed = CeedOf(op);

  CEED_REQUIRE(ceed, op->is_at_points, CEED_ERROR_MINOR,
               "op has no points; it must be from CeedOperatorCreateAtPoints");
  CEED_REQUIRE_OBJECT(ceed, rstr_points);
  CEED_REQUIRE_OBJECT(ceed, point_coords);
  CEED_REQUIRE(ceed, rstr_points->type == CEED_RESTRICTION_POINTS, CEED_ERROR_INCOMPATIBLE,
               "rstr_points is of another kind; it must be from CeedElemRestrictionCreateAtPoints");
  CEED_CALL(RequireUsable(ceed, rstr_points, "rstr_points"));
  CEED_CALL(RequireUsableVector(ceed, point_coords, "point_coords"));
  return OperatorSetPoints(op, rstr_points, point_coords);
}
