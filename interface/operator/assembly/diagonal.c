// The diagonal of an operator, and the blocks that couple the components of each node.
#include <string.h>

#include "interface/operator/assembly/assemble.h"
#include "interface/operator/inspect.h"
#include "interface/operator/ready.h"
#include "interface/request.h"

static int RequireSquare(CeedOperator op) {
  CEED_CALL(OperatorMakeReady(op));
  CEED_REQUIRE(CeedOf(op), op->active_lengths[INPUTS] == op->active_lengths[OUTPUTS], CEED_ERROR_DIMENSION,
               "The active input and output have lengths %td and %td; a diagonal needs a square operator",
               op->active_lengths[INPUTS], op->active_lengths[OUTPUTS]);
  return CEED_ERROR_SUCCESS;
}

static int AssembleDiagonal(CeedOperator op, CeedVector assembled, bool adds, CeedRequest *request) {
  CompleteRequest(request);
  CEED_CALL(RequireSquare(op));
  CEED_CALL(VectorCheckLength(CeedOf(op), assembled, "assembled", op->active_lengths[OUTPUTS]));
  return OperatorAssemble(op, ACTION_DIAGONAL, assembled, adds);
}

int CeedOperatorLinearAssembleDiagonal(CeedOperator op, CeedVector assembled, CeedRequest *request) {
  CEED_ENTER(op);
  return AssembleDiagonal(op, assembled, false, request);
}

int CeedOperatorLinearAssembleAddDiagonal(CeedOperator op, CeedVector assembled, CeedRequest *request) {
  CEED_ENTER(op);
  return AssembleDiagonal(op, assembled, true, request);
}

static CeedSize ComponentStride(CeedElemRestriction rstr) {
  return rstr->num_comp == 1 ? 1 : RestrictionComponentStride(rstr);
}

// A numbering that is neither interlaced nor by component can place blocks past the end.
static int CheckPointBlocksFit(Ceed ceed, CeedElemRestriction rstr) {
  const CeedSize num_comp = rstr->num_comp, length = SizeProduct(rstr->l_size, num_comp);

  for (CeedInt e = 0; e < rstr->num_elem && ComponentStride(rstr) != 1; e++) {
    for (CeedInt n = 0; n < rstr->elem_size; n++) {
      CEED_REQUIRE(ceed, RestrictionPointBlockStart(rstr, e, n) <= length - num_comp * num_comp, CEED_ERROR_DIMENSION,
                   "The block of node %d of element %d would end past all %td entries; point blocks need components "
                   "that are interlaced or that follow one another",
                   n, e, length);
    }
  }
  return CEED_ERROR_SUCCESS;
}

// All active restrictions must shape their blocks like `*first`, which is set if it is NULL.
static int CheckPointBlocks(CeedOperator term, const FieldList *list, CeedElemRestriction *first) {
  const Ceed ceed = CeedOf(term);

  for (int group = 0; group < list->num_groups; group++) {
    CeedElemRestriction rstr = list->groups[group].rstr;

    if (!*first) *first = rstr;
    CEED_REQUIRE(ceed, rstr->num_comp == (*first)->num_comp, CEED_ERROR_INCOMPATIBLE,
                 "Active restrictions have %d and %d components; for point blocks they must agree", (*first)->num_comp,
                 rstr->num_comp);
    CEED_REQUIRE(ceed, ComponentStride(rstr) == ComponentStride(*first), CEED_ERROR_DIMENSION,
                 "Active restrictions have the component strides %td and %td; for point blocks they must agree",
                 ComponentStride(*first), ComponentStride(rstr));
    if (!term->has_fitting_blocks) CEED_CALL(CheckPointBlocksFit(ceed, rstr));
  }
  return CEED_ERROR_SUCCESS;
}

// Checks that the operator has point blocks, and counts their entries.
static int CountPointBlockEntries(CeedOperator op, CeedSize *count) {
  CeedElemRestriction first = NULL;

  CEED_CALL(RequireSquare(op));
  for (int i = 0; i < op->num_terms; i++) {
    CeedOperator term = op->terms[i];

    CEED_CALL(CheckPointBlocks(term, &term->sides[INPUTS].list, &first));
    CEED_CALL(CheckPointBlocks(term, &term->sides[OUTPUTS].list, &first));
    term->has_fitting_blocks = true;
  }
  *count = first ? SizeProduct(first->l_size, first->num_comp) : 0;
  return CEED_ERROR_SUCCESS;
}

static int AssemblePointBlocks(CeedOperator op, CeedVector assembled, bool adds, CeedRequest *request) {
  CeedSize count;

  CompleteRequest(request);
  CEED_CALL(CountPointBlockEntries(op, &count));
  CEED_CALL(VectorCheckLength(CeedOf(op), assembled, "assembled", count));
  return OperatorAssemble(op, ACTION_POINT_BLOCK, assembled, adds);
}

int CeedOperatorLinearAssemblePointBlockDiagonal(CeedOperator op, CeedVector assembled, CeedRequest *request) {
  CEED_ENTER(op);
  return AssemblePointBlocks(op, assembled, false, request);
}

int CeedOperatorLinearAssembleAddPointBlockDiagonal(CeedOperator op, CeedVector assembled, CeedRequest *request) {
  CEED_ENTER(op);
  return AssemblePointBlocks(op, assembled, true, request);
}

static void ListPointBlocks(CeedElemRestriction rstr, CeedInt *rows, CeedInt *cols) {
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) {
      CeedSize position = RestrictionPointBlockStart(rstr, e, n);

      for (CeedInt c_out = 0; c_out < rstr->num_comp; c_out++) {
        for (CeedInt c_in = 0; c_in < rstr->num_comp; c_in++, position++) {
          rows[position] = (CeedInt)RestrictionIndex(rstr, e, c_out, n);
          cols[position] = (CeedInt)RestrictionIndex(rstr, e, c_in, n);
        }
      }
    }
  }
}

int CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(CeedOperator op, CeedSize *num_entries, CeedInt **rows,
                                                         CeedInt **cols) {
  CEED_ENTER(op);
  CeedSize          count;
  CeedOperatorField field;

  CEED_CALL(CountPointBlockEntries(op, &count));
  CEED_CALL(RequireIntIndices(op));
  for (int i = 0; i < op->num_terms; i++) {
    if (TermHasMatrix(op->terms[i])) CEED_CALL(TermActiveField(op->terms[i], INPUTS, PART_RESTRICTION, &field));
  }
  CEED_CALL(CreateIndexArrays(CeedOf(op), count, num_entries, rows, cols));
  // The blocks of nodes that no term touches keep these indices.
  memset(*rows, 0, count * sizeof **rows);
  memset(*cols, 0, count * sizeof **cols);
  for (int i = 0; i < op->num_terms; i++) {
    CeedOperator term = op->terms[i];

    if (TermHasMatrix(term)) ListPointBlocks(term->sides[INPUTS].list.groups[0].rstr, *rows, *cols);
  }
  return CEED_ERROR_SUCCESS;
}
