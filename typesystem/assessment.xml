<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>assessment</name>
  <description>Questions, targets, the judgements of teachers and the grades of engines.</description>
  <imports>
    <import name="cas_pipeline.typesystem.dkpro"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.Submission</name>
      <description>The metadata of the answer.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>answerId</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>questionId</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>student</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>maxScore</name>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>annotatedTarget</name>
          <description>The id of the target that a person found nearest to the answer.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>questionForm</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>comprehensionType</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Target</name>
      <description>One of the alternative target answers in the target view.</description>
      <supertypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Div</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.SelectedTarget</name>
      <description>A target that the answer is compared with.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>reason</name>
          <description>annotated, nearest or all.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Given</name>
      <description>A token that repeats the question.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Keyword</name>
      <description>A content token of a target.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.GoldGrade</name>
      <description>A teacher's judgement. Only the training of an engine may use it.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>label</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>share</name>
          <description>The share of the points, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>unlabelled</name>
          <description>Whether the teacher gave only a score, from which the label is derived.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>origin</name>
          <description>review if the teacher gave the grade while reviewing the grader's output; unset if it came with the input.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.FeatureSet</name>
      <description>Named feature values that compare the answer with one target. Each feature extractor writes its own subtype.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>names</name>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>values</name>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.ComicFeatures</name>
      <description>The 13 features of CoMiC.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.TargetGrade</name>
      <description>The predicted grade of the answer against one target.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>label</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>share</name>
          <description>The share of the points, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>confidence</name>
          <description>The probability that the label is correct.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>review</name>
          <description>Whether the prediction requires review by a teacher.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>taught</name>
          <description>Whether a teacher has given this grade to an identical answer.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>reviewReason</name>
          <description>The code of the reason for review, such as low_confidence; unset if review is false.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Grade</name>
      <description>The grade of the answer.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <description>The target that determined the grade.</description>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>label</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>share</name>
          <description>The share of the points, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>confidence</name>
          <description>The probability that the label is correct.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>review</name>
          <description>Whether the grade requires review by a teacher.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>diagnosis</name>
          <description>correct, missing concept, extra concept, blend, contradiction or non-answer.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>missing</name>
          <description>The parts of the target that the answer lacks, in the target's words.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>reviewReason</name>
          <description>The code of the reason for review, such as low_confidence; unset if review is false.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>kind</name>
          <description>The kind of the question, such as number or meaning; unset if the pipeline has no kinds.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>evidence</name>
          <description>The evidence of the kind's verdict, such as 'other unit', if that verdict determined the grade.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>basis</name>
          <description>model if a grader with a calibrated confidence has determined the grade, rule if a rule or a teacher's grade for a duplicate has; unset in other pipelines.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.GradeScale</name>
      <description>The labels and the number of training examples that the grader has for this question.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>correct</name>
          <description>The label for full points.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>incorrect</name>
          <description>The label for zero points.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>examples</name>
          <description>The number of graded answers to this question in the training data.</description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>partial</name>
          <description>The label for a part of the points.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>overruled</name>
          <description>The evidence of the kinds' verdicts that a teacher's grades for this question contradict.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>learned</name>
          <description>sufficient if there are enough graded answers, to this question or in all, to learn partial scores from; else unset.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>wording</name>
          <description>accepted if the answer rewords a target, and each of its differences occurs in an answer that a teacher gave all points; else unset.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Mark</name>
      <description>The offset in a target at which the teacher wrote a point value such as (0.25 P). It covers no text.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>points</name>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.TargetPart</name>
      <description>A separately scored part of a target: the text before a Mark, or else a clause.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>points</name>
          <description>0 where the target has no marks.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.PartMatch</name>
      <description>The degree to which the answer covers one part of a target.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>part</name>
          <rangeTypeName>cas_pipeline.type.TargetPart</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>coverage</name>
          <description>The share of the part's content that the answer has, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>credit</name>
          <description>The share of the part's points that the answer earns, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Embedding</name>
      <description>A vector from a neural network.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <description>The target whose relation to the answer it encodes; unset if it encodes only the answer.</description>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>values</name>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.OverlapFeatures</name>
      <description>Weighted and soft overlap with a target.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.EmbeddingFeatures</name>
      <description>The similarity of sentence and word embeddings.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.EntailmentFeatures</name>
      <description>Whether a target supports or contradicts the answer.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.WordWeights</name>
      <description>The information weight of each token of the view. The arrays have one element per token.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>information</name>
          <description>From 0 for punctuation and the most frequent words to 1 for rare ones.</description>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>new</name>
          <description>The same, but 0 for a word that the question has in any inflection.</description>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Coverage</name>
      <description>The best match score of each token against the other text, from 0 to 1. The arrays have one element per answer token or per target token.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>answerForms</name>
          <description>By form, lemma, shared stem or alignment.</description>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>answerMeanings</name>
          <description>The same, or by word vectors.</description>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>targetForms</name>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>targetMeanings</name>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.SentenceEmbedding</name>
      <description>The sentence embedding of the answer, as a unit vector.</description>
      <supertypeName>cas_pipeline.type.Embedding</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.RelationEmbedding</name>
      <description>The hidden state of a network that has compared the answer with a target.</description>
      <supertypeName>cas_pipeline.type.Embedding</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.ConflictFeatures</name>
      <description>Whether the answer conflicts with a target, evades the question or restates the target.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
