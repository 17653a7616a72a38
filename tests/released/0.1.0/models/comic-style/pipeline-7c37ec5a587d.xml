<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="question/segmenter">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.segmenter.SpacySegmenter</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacySegmenter</name>
          <description>Splits a text into sentences and tokens.

Neither crosses the edge of a Div, such as a paragraph or a target. Where the view has one of the two layers
already, the other is fitted to it.</description>
          <typeSystemDescription>
            <types>
              <typeDescription>
                <name>cas_pipeline.type.Alignment</name>
                <description>A unit of the answer, matched with at most one unit of a target.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>answerUnit</name>
                    <description></description>
                    <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>targetUnit</name>
                    <description></description>
                    <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>evidence</name>
                    <description>Why they match. For tokens: token, spelling, lemma, compound, synonym, type, similarity or choice.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>strength</name>
                    <description>How strong that evidence is, from 0 to 1.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.AlignmentScope</name>
                <description>The tokens that the aligner has compared by focus. For a target that has none, it has compared the new tokens.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>answerTokens</name>
                    <description></description>
                    <rangeTypeName>uima.cas.FSArray</rangeTypeName>
                    <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
                  </featureDescription>
                  <featureDescription>
                    <name>targetTokens</name>
                    <description></description>
                    <rangeTypeName>uima.cas.FSArray</rangeTypeName>
                    <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
                  </featureDescription>
                  <featureDescription>
                    <name>answerChoice</name>
                    <description>The token that stands for the choice of the answer.</description>
                    <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>targetChoice</name>
                    <description>The token that stands for the choice of the target.</description>
                    <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>choice</name>
                    <description>Where the target chooses: whether the choice of the answer is the same, another or unclear.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>onlyChoice</name>
                    <description>Whether nothing but the two choices has been compared.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Alternative</name>
                <description>One of the options that the question offers.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>keywords</name>
                    <description>The tokens that tell it from the other options.</description>
                    <rangeTypeName>uima.cas.FSArray</rangeTypeName>
                    <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.AlternativeMention</name>
                <description>Words of an answer or target that take up an alternative of the question.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>alternative</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Alternative</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>rejected</name>
                    <description>Whether it is named only to be ruled out, as in: nicht im Neubau.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Antonyms</name>
                <description>The words that say the opposite of a token, or exclude it as one colour does another. All are in lower case.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>words</name>
                    <description></description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>complements</name>
                    <description>Those of them whose negation means this word: what is not closed is open.</description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Attribution</name>
                <description>The known authors, ranked by how much their style resembles the text's.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>authors</name>
                    <description>The likeliest comes first.</description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>similarities</name>
                    <description>One for each author, from -1 to 1.</description>
                    <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.ChunkAlignment</name>
                <description>An alignment of two chunks.</description>
                <supertypeName>cas_pipeline.type.Alignment</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Claim</name>
                <description>What a clause says in the ontology's words, whether true or not.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>subject</name>
                    <description>None where it is a pronoun or left out.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>relation</name>
                    <description>A relation's name, or 'is a'.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>object</name>
                    <description>None where it is a pronoun or left out.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>negated</name>
                    <description></description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>aboutObject</name>
                    <description>Whether the clause speaks of the object, as a passive one does.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>supposed</name>
                    <description>Whether it is a condition, a cause or a general truth, and so not asserted of this case.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.ClassPassage</name>
                <description>A passage shared with another student's answer.</description>
                <supertypeName>cas_pipeline.type.SharedPassage</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.ComicFeatures</name>
                <description>The 13 features of CoMiC.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Compound</name>
                <description>A word that is made of others.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>parts</name>
                    <description>In lower case and without linking elements; the last is the head.</description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.ConceptMention</name>
                <description>Words that name a concept of the ontology, by whichever of its terms.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>concept</name>
                    <description>The concept's name.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Conflict</name>
                <description>Words of the answer that are at odds with a target. There is at most one of each kind for a target.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>targetUnit</name>
                    <description>What the target says instead.</description>
                    <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>kind</name>
                    <description>negation, number, name, antonym, alternative, hedge or roles.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>decisive</name>
                    <description>Whether it concerns the whole point of the target, and the answer says nothing else.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.ConflictFeatures</name>
                <description>Whether the answer conflicts with a target, evades the question or restates the target.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Coverage</name>
                <description>How well each token is met by the best one of the other side, from 0 to 1. The arrays run parallel to the tokens of the answer, or to those of the target.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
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
                    <description></description>
                    <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>targetMeanings</name>
                    <description></description>
                    <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.DependencyStatement</name>
                <description>A claim that follows from the ontology or contradicts it.</description>
                <supertypeName>cas_pipeline.type.RuleStatement</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Embedding</name>
                <description>A vector from a neural network.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description>The target whose relation to the answer it stands for; none if it stands for the answer alone.</description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>values</name>
                    <description></description>
                    <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.EmbeddingFeatures</name>
                <description>The likeness of sentence and word embeddings.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.EntailmentFeatures</name>
                <description>Whether a target supports or contradicts the answer.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Evasion</name>
                <description>An answer that makes no attempt of its own at the question. An answer has at most one.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>kind</name>
                    <description>empty, ignorance, question, pasted, heap or language.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>decisive</name>
                    <description>Whether the answer cannot deserve any points.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Extraction</name>
                <description>A statement that an extractor has found and judged. Each extractor writes a subtype of its own.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>concept</name>
                    <description>The concept that it is about.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>relation</name>
                    <description>None if the extractor does not tell.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>object</name>
                    <description>None if there is none, or the extractor does not tell.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>correct</name>
                    <description></description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>extractor</name>
                    <description>dependencies, pattern or learning.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>axiom</name>
                    <description>The axiom that decides it, in words.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>reason</name>
                    <description>All the axioms that explain it, in plain words.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.ExtractorChoice</name>
                <description>Which extractors did best on held-out folds, for one concept and function.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>concept</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>correct</name>
                    <description>The function: finding correct or incorrect statements.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>choice</name>
                    <description>rules, learning, both or either.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.FeatureSet</name>
                <description>Named numbers that compare the answer with one target. Each feature extractor writes a subtype of its own.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>names</name>
                    <description></description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>values</name>
                    <description></description>
                    <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Focus</name>
                <description>A part of an answer or target that addresses the question. It may repeat words of the question.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>kind</name>
                    <description>choice for an alternative or a yes or no, and else phrase.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.FocusFeatures</name>
                <description>Whether answer and target make the same choice.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Given</name>
                <description>A token that repeats the question.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.GoldGrade</name>
                <description>A teacher's judgement. Only the training of an engine may use it.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>label</name>
                    <description></description>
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
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.GoldStatement</name>
                <description>A statement that a person has marked. Only the training of an engine may use it.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>concept</name>
                    <description>The concept that it is about.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>correct</name>
                    <description></description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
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
                    <description>The target that decided it.</description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>label</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>share</name>
                    <description>The share of the points, from 0 to 1.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>confidence</name>
                    <description>The probability that the label is right.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>review</name>
                    <description>Whether a teacher should look at it.</description>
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
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.GradeScale</name>
                <description>What the grader knows about the grades for this question.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>correct</name>
                    <description>The label for full points.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>incorrect</name>
                    <description>The label for none.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>examples</name>
                    <description>How many graded answers to this question it has learned from.</description>
                    <rangeTypeName>uima.cas.Integer</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.HeldOutStatement</name>
                <description>What the learned extractors find in a training answer when its fold is left out.</description>
                <supertypeName>cas_pipeline.type.Extraction</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Keyword</name>
                <description>A token of a target that carries its content.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.LayerOrigin</name>
                <description>Who wrote one layer of one view, and from what.</description>
                <supertypeName>uima.cas.TOP</supertypeName>
                <features>
                  <featureDescription>
                    <name>viewName</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>layer</name>
                    <description>The name of a type, or of a feature as type:feature.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>author</name>
                    <description>person, tool or engine.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>engine</name>
                    <description>The class of the engine that wrote it.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>settings</name>
                    <description>A checksum of that engine's code, parameters and resources.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>inputs</name>
                    <description>The layers that the engine saw, each as view/layer, separated by semicolons.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>inputDigest</name>
                    <description>A checksum of those layers.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>contentDigest</name>
                    <description>A checksum of this layer's spans and plain values.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>linkDigest</name>
                    <description>A checksum of what this layer refers to.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.LearnedStatement</name>
                <description>Words like those that teachers have marked.</description>
                <supertypeName>cas_pipeline.type.Extraction</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.LemmaCounts</name>
                <description>The vocabulary of a view, for texts that are too long to annotate for every answer. The arrays run in parallel.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>forms</name>
                    <description></description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>lemmas</name>
                    <description></description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>counts</name>
                    <description></description>
                    <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.LexicalRelations</name>
                <description>What a wordnet knows about a token's lemma. All words are in lower case.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>synonyms</name>
                    <description></description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>antonyms</name>
                    <description></description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>hypernyms</name>
                    <description></description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>distances</name>
                    <description>How many steps above the lemma each hypernym lies.</description>
                    <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Mark</name>
                <description>The place in a target where the teacher wrote a mark such as (0.25 P). It covers no text.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>points</name>
                    <description></description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Negation</name>
                <description>A word that negates. Where two negate the same token, they cancel out.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>kind</name>
                    <description>explicit (nicht), implicit (ohne, lack) or affix (un-, -less).</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>scope</name>
                    <description>The tokens that it negates; none for an affix.</description>
                    <rangeTypeName>uima.cas.FSArray</rangeTypeName>
                    <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
                  </featureDescription>
                  <featureDescription>
                    <name>base</name>
                    <description>For an affix, the word that it negates: möglich in unmöglich.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.NormalForm</name>
                <description>A word that is no stop word, a number, or a course's term. All strings are in lower case, and in Turkish without its own letters.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>terms</name>
                    <description>What it counts as: its lemmas, those of its long form, or a number as a word.</description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>reason</name>
                    <description>lemma, term, abbreviation or number.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>name</name>
                    <description>What it is called in the wordnets.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>synonyms</name>
                    <description></description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>hypernyms</name>
                    <description>The nearest first.</description>
                    <rangeTypeName>uima.cas.StringArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>distances</name>
                    <description>How many steps above it each hypernym lies.</description>
                    <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.OverlapFeatures</name>
                <description>Weighted and soft overlap with a target.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.PartMatch</name>
                <description>How far the answer meets one part of a target.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>part</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.TargetPart</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>coverage</name>
                    <description>The share of the part's content that the answer has, from 0 to 1.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>credit</name>
                    <description>The share of the part's points that this earns, from 0 to 1.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.PatternStatement</name>
                <description>The match of a user's regular expression.</description>
                <supertypeName>cas_pipeline.type.RuleStatement</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Polarity</name>
                <description>The word by which an answer or target says yes or no. One that says both has two.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>value</name>
                    <description>yes or no. To a negative question too, yes means that the statement holds without the negation.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>explicit</name>
                    <description>Whether it is a word such as ja, and not inferred from a sentence that echoes the question.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.PosFeatures</name>
                <description>How much of each group of parts of speech is aligned.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Quantity</name>
                <description>A number in digits or words, with its unit if it has one.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>value</name>
                    <description>As it is written: 1.5 for 1,5 km.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>unit</name>
                    <description>The usual symbol, however the text spells it.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>baseValue</name>
                    <description>In the base unit: 1500 for 1,5 km, and 0.5 for 50 %.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>baseUnit</name>
                    <description>What all units of one dimension share.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.QuestionFeatures</name>
                <description>An indicator for each question type.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.QuestionPart</name>
                <description>One thing that the question asks, without the sentences that only set the scene.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>value</name>
                    <description>Its form: one of those of QuestionType, apart from several and other.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.QuestionType</name>
                <description>The form of the whole question. A question has exactly one.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>value</name>
                    <description>alternative, how, what, when, where, which, who, why, yes/no, several or other.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.RelationEmbedding</name>
                <description>The state of a network that has compared the answer with a target.</description>
                <supertypeName>cas_pipeline.type.Embedding</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.RelationMention</name>
                <description>Words that name a relation of the ontology.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>relation</name>
                    <description>The relation's name.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>preposition</name>
                    <description>The one with which the term takes its object, if any.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>passive</name>
                    <description>Whether the term is itself in the passive, as in 'is made by'.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Replacement</name>
                <description>A normal form of the answer that counts as one of a key.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>by</name>
                    <description>That of the key.</description>
                    <rangeTypeName>cas_pipeline.type.NormalForm</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>weight</name>
                    <description>1 for a synonym, and 1/2^distance for a hypernym or hyponym.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Requirement</name>
                <description>A statement that a complete answer makes.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description>The target that it belongs to.</description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>concept</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>object</name>
                    <description>None if any statement that rests on the axiom will do.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>axiom</name>
                    <description>As in the statements that meet it.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>wording</name>
                    <description>For the student: the target's words, or else the axiom's.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Restatement</name>
                <description>The answer is this target, apart from spelling, order and what the question gives.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.RuleStatement</name>
                <description>A statement that a rule has found.</description>
                <supertypeName>cas_pipeline.type.Extraction</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.SelectedTarget</name>
                <description>A target that the answer is to be compared with.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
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
                <name>cas_pipeline.type.SemanticType</name>
                <description>The kind of thing that a token names.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>value</name>
                    <description>person, place, organisation, number or time.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>meaning</name>
                    <description>What two spellings of the same thing share, such as 12 for both 12 and zwölf.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.SentenceEmbedding</name>
                <description>The meaning of the answer, as a unit vector.</description>
                <supertypeName>cas_pipeline.type.Embedding</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.SharedPassage</name>
                <description>A stretch of the answer that another text has too, perhaps with small changes.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>kind</name>
                    <description>What the other text is: source, reading text, target or answer.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>other</name>
                    <description>The other text's file name or id.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>words</name>
                    <description>How many different words it shares that neither the question nor a short target has.</description>
                    <rangeTypeName>uima.cas.Integer</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>share</name>
                    <description>The share of the answer's words that it matches, from 0 to 1.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>marks</name>
                    <description>The begin and end of each run of matching words in the answer.</description>
                    <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>otherMarks</name>
                    <description>The same in the other text.</description>
                    <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>excerpt</name>
                    <description>The passage in the other text, with a few words around it.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>excerptBegin</name>
                    <description>Where the excerpt begins in the other text.</description>
                    <rangeTypeName>uima.cas.Integer</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.SimilarWord</name>
                <description>A token of the answer and a token of a target that a similarity measure finds alike.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>answerToken</name>
                    <description></description>
                    <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>targetToken</name>
                    <description></description>
                    <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>similarity</name>
                    <description></description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.SourcePassage</name>
                <description>A passage shared with a source, the reading text or a long target.</description>
                <supertypeName>cas_pipeline.type.SharedPassage</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Statement</name>
                <description>A correct or incorrect statement of the answer, from the extractor that is chosen for it.</description>
                <supertypeName>cas_pipeline.type.Extraction</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.StatementFeatures</name>
                <description>How many statements are correct, incorrect and missing.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.StyleFeatures</name>
                <description>The features of authorship attribution and plagiarism detection.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.Submission</name>
                <description>What is known about the answer apart from its text.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>answerId</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>questionId</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>student</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>maxScore</name>
                    <description></description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>annotatedTarget</name>
                    <description>The id of the target that a person found nearest to the answer.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>questionForm</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>comprehensionType</name>
                    <description></description>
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
                <name>cas_pipeline.type.TargetGrade</name>
                <description>How well the answer meets one target.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>target</name>
                    <description></description>
                    <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>label</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>share</name>
                    <description>The share of the points, from 0 to 1.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>confidence</name>
                    <description>The probability that the label is right.</description>
                    <rangeTypeName>uima.cas.Double</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>review</name>
                    <description>Whether the grader finds it too doubtful to pass without a teacher.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>taught</name>
                    <description>Whether a teacher has given this grade to an identical answer.</description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.TargetPart</name>
                <description>A part of a target that an answer can meet or miss: what comes before a mark, or else a clause.</description>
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
                <name>cas_pipeline.type.TfIdfFeatures</name>
                <description>The summed tf.idf weights of the aligned words.</description>
                <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.TokenAlignment</name>
                <description>An alignment of two tokens.</description>
                <supertypeName>cas_pipeline.type.Alignment</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.TripleAlignment</name>
                <description>An alignment of two dependency relations.</description>
                <supertypeName>cas_pipeline.type.Alignment</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>cas_pipeline.type.WordWeights</name>
                <description>How much each token of the view says. The arrays run parallel to the tokens.</description>
                <supertypeName>uima.cas.AnnotationBase</supertypeName>
                <features>
                  <featureDescription>
                    <name>information</name>
                    <description>From 0 for punctuation and the commonest words to 1 for rare ones.</description>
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
                <name>de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.Anomaly</name>
                <description>Something wrong in the text.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>description</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>suggestions</name>
                    <description></description>
                    <rangeTypeName>uima.cas.FSArray</rangeTypeName>
                    <elementType>de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SuggestedAction</elementType>
                  </featureDescription>
                  <featureDescription>
                    <name>category</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SpellingAnomaly</name>
                <description>A misspelt token. The first suggestion is its correction.</description>
                <supertypeName>de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.Anomaly</supertypeName>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SuggestedAction</name>
                <description>What to write instead.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>replacement</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>certainty</name>
                    <description></description>
                    <rangeTypeName>uima.cas.Float</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</name>
                <description>The part of speech of a token.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>PosValue</name>
                    <description>The tag in the language's own set: STTS or Penn.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>coarseValue</name>
                    <description>The universal tag.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.metadata.type.DocumentMetaData</name>
                <description>Where a document comes from.</description>
                <supertypeName>uima.tcas.DocumentAnnotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>documentTitle</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>documentId</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>documentUri</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>collectionId</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>documentBaseUri</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>isLastSegment</name>
                    <description></description>
                    <rangeTypeName>uima.cas.Boolean</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity</name>
                <description>A name.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>value</name>
                    <description>Its kind, in the recogniser's own terms, such as PER or GPE.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>identifier</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Div</name>
                <description>A part of a document, such as a paragraph. No sentence or token crosses its edge.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>divType</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>id</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</name>
                <description>The dictionary form of a token.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>value</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</name>
                <description>A sentence.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>id</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</name>
                <description>A word, number or punctuation mark.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>lemma</name>
                    <description></description>
                    <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>pos</name>
                    <description></description>
                    <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>id</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.syntax.type.chunk.Chunk</name>
                <description>A flat phrase.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>chunkValue</name>
                    <description>Its kind, such as NP.</description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</name>
                <description>A dependency relation, with the offsets of its dependent. The root has its token at both ends.</description>
                <supertypeName>uima.tcas.Annotation</supertypeName>
                <features>
                  <featureDescription>
                    <name>Governor</name>
                    <description></description>
                    <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>Dependent</name>
                    <description></description>
                    <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>DependencyType</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                  <featureDescription>
                    <name>flavor</name>
                    <description></description>
                    <rangeTypeName>uima.cas.String</rangeTypeName>
                  </featureDescription>
                </features>
              </typeDescription>
              <typeDescription>
                <name>de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.ROOT</name>
                <description>The relation that marks the root of a sentence.</description>
                <supertypeName>de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</supertypeName>
              </typeDescription>
            </types>
          </typeSystemDescription>
          <capabilities>
            <capability>
              <inputs/>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question/tagger">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.tagger.SpacyTagger</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyTagger</name>
          <description>Gives each token that has none a part of speech: STTS or Penn, and the universal tag.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question/lemmatizer">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.lemmatizer.SpacyLemmatizer</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyLemmatizer</name>
          <description>Gives each token that has none a lemma.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question/parser">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.parser.SpacyParser</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyParser</name>
          <description>Gives each sentence that has none its dependencies, with TIGER's labels in German and ClearNLP's in English.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question/chunker">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.chunker.SpacyChunker</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyChunker</name>
          <description>Marks noun phrases that contain no other.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.chunk.Chunk</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target/segmenter">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.segmenter.SpacySegmenter</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacySegmenter</name>
          <description>Splits a text into sentences and tokens.

Neither crosses the edge of a Div, such as a paragraph or a target. Where the view has one of the two layers
already, the other is fitted to it.</description>
          <capabilities>
            <capability>
              <inputs/>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target/tagger">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.tagger.SpacyTagger</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyTagger</name>
          <description>Gives each token that has none a part of speech: STTS or Penn, and the universal tag.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target/lemmatizer">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.lemmatizer.SpacyLemmatizer</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyLemmatizer</name>
          <description>Gives each token that has none a lemma.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target/parser">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.parser.SpacyParser</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyParser</name>
          <description>Gives each sentence that has none its dependencies, with TIGER's labels in German and ClearNLP's in English.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target/chunker">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.chunker.SpacyChunker</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyChunker</name>
          <description>Marks noun phrases that contain no other.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.chunk.Chunk</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_lexicon/names">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.name_finder.SpacyNameFinder</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyNameFinder</name>
          <description>Marks the names of people, places and organisations, and whatever else the model knows.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_lexicon/relations">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.lexicon.wordnet_lookup.WordnetLookup</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>WordnetLookup</name>
          <description>Gives content words their synonyms, antonyms and hypernyms.

They come from a wordnet, from a course's own terms, or from both. It writes nothing unless one is bound.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.LexicalRelations</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>wordnet</key>
            <description>A WN-LMF file, a GermaNet folder, a MyThes thesaurus, KeNet's XML or `kenet`, or a table of terms.</description>
            <optional>true</optional>
          </externalResourceDependency>
          <externalResourceDependency>
            <key>terms</key>
            <description>A WN-LMF file, a GermaNet folder, a MyThes thesaurus, KeNet's XML or `kenet`, or a table of terms.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_lexicon/types">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.lexicon.semantic_typer.SemanticTyper</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SemanticTyper</name>
          <description>Marks the tokens that name a person, place, organisation, number or time.

Names, numbers and times also get a meaning. Words such as 'dort' or 'she', which can stand for any name of their
type, get none; nor do the nouns that a wordnet files under person or place.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.SemanticType</type>
              </outputs>
              <languagesSupported>
                <language>de</language>
                <language>en</language>
                <language>tr</language>
              </languagesSupported>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_givenness">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.context.givenness.Givenness</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>Givenness</name>
          <description>Marks the words that repeat the question, also where they are misspelt (Meurers et al. 2011, section 5).</description>
          <configurationParameters>
            <configurationParameter>
              <name>ignore_case</name>
              <description>Whether 'Haus' repeats 'haus'.</description>
              <type>Boolean</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>ignore_case</name>
              <value>
                <boolean>true</boolean>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.Given</type>
              </outputs>
              <inputSofas>
                <sofaName>question</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="keywords">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.context.keywords.KeywordFinder</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>KeywordFinder</name>
          <description>Marks the content words that the question does not give. Map it to the view of the targets.</description>
          <configurationParameters>
            <configurationParameter>
              <name>parts_of_speech</name>
              <description>The universal tags of content words.</description>
              <type>String</type>
              <multiValued>true</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>parts_of_speech</name>
              <value>
                <array>
                  <string>ADJ</string>
                  <string>ADV</string>
                  <string>NOUN</string>
                  <string>NUM</string>
                  <string>PROPN</string>
                  <string>VERB</string>
                </array>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.Keyword</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="text">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.lexicon.lemma_counter.LemmaCounter</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>LemmaCounter</name>
          <description>Counts the words of a view by form and lemma.

That is all most engines need of a reading text, and far smaller than its tokens.</description>
          <capabilities>
            <capability>
              <inputs/>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.LemmaCounts</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer/segmenter">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.segmenter.SpacySegmenter</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacySegmenter</name>
          <description>Splits a text into sentences and tokens.

Neither crosses the edge of a Div, such as a paragraph or a target. Where the view has one of the two layers
already, the other is fitted to it.</description>
          <capabilities>
            <capability>
              <inputs/>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer/tagger">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.tagger.SpacyTagger</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyTagger</name>
          <description>Gives each token that has none a part of speech: STTS or Penn, and the universal tag.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer/lemmatizer">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.lemmatizer.SpacyLemmatizer</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyLemmatizer</name>
          <description>Gives each token that has none a lemma.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer/parser">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.parser.SpacyParser</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyParser</name>
          <description>Gives each sentence that has none its dependencies, with TIGER's labels in German and ClearNLP's in English.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer/chunker">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.chunker.SpacyChunker</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyChunker</name>
          <description>Marks noun phrases that contain no other.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.chunk.Chunk</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="spelling">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.lexicon.spell_checker.SpellChecker</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpellChecker</name>
          <description>Suggests a correction for each misspelt word, by edit distance. The text stays as it is.

It prefers words of the targets, then of the question, then of the reading text, and then those of the word list.
Real words, names and numbers are left alone.</description>
          <configurationParameters>
            <configurationParameter>
              <name>max_distance</name>
              <description>The most edits between a word and its correction. Short words get fewer.</description>
              <type>Integer</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>max_distance</name>
              <value>
                <integer>2</integer>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SpellingAnomaly</type>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SuggestedAction</type>
              </outputs>
              <inputSofas>
                <sofaName>question</sofaName>
                <sofaName>target</sofaName>
                <sofaName>text</sofaName>
              </inputSofas>
              <languagesSupported>
                <language>de</language>
                <language>en</language>
                <language>tr</language>
              </languagesSupported>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>wordlist</key>
            <description>A text file with one word to a line, with or without counts, or a Hunspell .dic file beside its .aff.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="lexicon/names">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.preprocessing.name_finder.SpacyNameFinder</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SpacyNameFinder</name>
          <description>Marks the names of people, places and organisations, and whatever else the model knows.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="lexicon/relations">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.lexicon.wordnet_lookup.WordnetLookup</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>WordnetLookup</name>
          <description>Gives content words their synonyms, antonyms and hypernyms.

They come from a wordnet, from a course's own terms, or from both. It writes nothing unless one is bound.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.LexicalRelations</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>wordnet</key>
            <description>A WN-LMF file, a GermaNet folder, a MyThes thesaurus, KeNet's XML or `kenet`, or a table of terms.</description>
            <optional>true</optional>
          </externalResourceDependency>
          <externalResourceDependency>
            <key>terms</key>
            <description>A WN-LMF file, a GermaNet folder, a MyThes thesaurus, KeNet's XML or `kenet`, or a table of terms.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="lexicon/types">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.lexicon.semantic_typer.SemanticTyper</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>SemanticTyper</name>
          <description>Marks the tokens that name a person, place, organisation, number or time.

Names, numbers and times also get a meaning. Words such as 'dort' or 'she', which can stand for any name of their
type, get none; nor do the nouns that a wordnet files under person or place.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.SemanticType</type>
              </outputs>
              <languagesSupported>
                <language>de</language>
                <language>en</language>
                <language>tr</language>
              </languagesSupported>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="givenness">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.context.givenness.Givenness</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>Givenness</name>
          <description>Marks the words that repeat the question, also where they are misspelt (Meurers et al. 2011, section 5).</description>
          <configurationParameters>
            <configurationParameter>
              <name>ignore_case</name>
              <description>Whether 'Haus' repeats 'haus'.</description>
              <type>Boolean</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>ignore_case</name>
              <value>
                <boolean>true</boolean>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.Given</type>
              </outputs>
              <inputSofas>
                <sofaName>question</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="selector">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.context.target_selector.TargetSelector</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>TargetSelector</name>
          <description>Chooses the targets that the answer is compared with.</description>
          <configurationParameters>
            <configurationParameter>
              <name>strategy</name>
              <description>annotated: the target that a person has named, or else the nearest. nearest: the one at the least edit distance from the answer, and of several the first. all: every target.</description>
              <type>String</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>strategy</name>
              <value>
                <string>annotated</string>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>cas_pipeline.type.Target</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.SelectedTarget</type>
              </outputs>
              <inputSofas>
                <sofaName>target</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="similarity">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.lexicon.word_similarity.WordSimilarity</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>WordSimilarity</name>
          <description>Pairs the new words of the answer with similar words of each selected target.

The measure is PMI-IR where a corpus is bound, and else the cosine of the spaCy model's word vectors. Both find
drei close to vier and steigen close to sinken. So numbers, times and names are left out, as are known opposites,
and both words must be of one class.</description>
          <configurationParameters>
            <configurationParameter>
              <name>least_cosine</name>
              <description>How close two vectors must be.</description>
              <type>Float</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
            <configurationParameter>
              <name>least_pmi</name>
              <description>The least normalised PMI, which is 0 for independent words and 1 for words that only occur together.</description>
              <type>Float</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>least_cosine</name>
              <value>
                <float>0.7</float>
              </value>
            </nameValuePair>
            <nameValuePair>
              <name>least_pmi</name>
              <value>
                <float>0.4</float>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>cas_pipeline.type.SelectedTarget</type>
                <type>cas_pipeline.type.Target</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.SimilarWord</type>
              </outputs>
              <inputSofas>
                <sofaName>target</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
          <externalResourceDependency>
            <key>corpus</key>
            <description>A text file with one document to a line, or a folder with one to a .txt file. Empty unless one is bound.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="aligner">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.alignment.aligner.Aligner</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>Aligner</name>
          <description>Aligns the new tokens, chunks and dependency triples of the answer with those of each selected target.

It lists all local candidates with their evidence, and then finds a stable matching, in which each unit has at
most one partner.</description>
          <configurationParameters>
            <configurationParameter>
              <name>any_of_a_type</name>
              <description>Whether any two words of one semantic type align, even drei with vier or Bonn with Köln. By default they must mean the same (12, zwölf), or one must stand for the other (dort, Bonn).</description>
              <type>Boolean</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
            <configurationParameter>
              <name>focus</name>
              <description>off: the new words are compared. choices: where the target picks an alternative or says yes or no, the answer's choice is compared with that, though its words are given. all: also for other questions, the words in focus take the place of the new ones.</description>
              <type>String</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>any_of_a_type</name>
              <value>
                <boolean>false</boolean>
              </value>
            </nameValuePair>
            <nameValuePair>
              <name>focus</name>
              <value>
                <string>off</string>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>cas_pipeline.type.SelectedTarget</type>
                <type>cas_pipeline.type.Target</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.TokenAlignment</type>
                <type allAnnotatorFeatures="true">cas_pipeline.type.ChunkAlignment</type>
                <type allAnnotatorFeatures="true">cas_pipeline.type.TripleAlignment</type>
                <type allAnnotatorFeatures="true">cas_pipeline.type.AlignmentScope</type>
              </outputs>
              <inputSofas>
                <sofaName>question</sofaName>
                <sofaName>target</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="features">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.features.comic.ComicFeatureExtractor</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>ComicFeatureExtractor</name>
          <description>Computes the 13 features of Meurers et al. (2011), table 3, for each selected target.

Shares run from 0 to 1, over the units that the aligner has compared. A share of nothing is 0.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>cas_pipeline.type.SelectedTarget</type>
                <type>cas_pipeline.type.Keyword</type>
                <type>cas_pipeline.type.Target</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <type>cas_pipeline.type.TokenAlignment</type>
                <type>cas_pipeline.type.ChunkAlignment</type>
                <type>cas_pipeline.type.TripleAlignment</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.ComicFeatures</type>
              </outputs>
              <inputSofas>
                <sofaName>target</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="style">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.features.style.StyleFeatureExtractor</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>StyleFeatureExtractor</name>
          <description>Computes the features of Rudzewitz (2016), table 4, on the words that are not given, for each selected target.

It adds stop word n-grams, the longest common subsequence and the containment of word n-grams. A grader picks
groups by name, as in style.lexical.*.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>cas_pipeline.type.SelectedTarget</type>
                <type>cas_pipeline.type.Target</type>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.StyleFeatures</type>
              </outputs>
              <inputSofas>
                <sofaName>target</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
        <externalResourceDependencies>
          <externalResourceDependency>
            <key>spacy</key>
            <description>A spaCy model's folder, or the name of an installed one. By default de_core_news_md, en_core_web_md or, for Turkish, a dictionary with rules.</description>
            <optional>true</optional>
          </externalResourceDependency>
        </externalResourceDependencies>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="grader">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.grading.estimator.EstimatorGrader</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>EstimatorGrader</name>
          <description>Grades with any scikit-learn classifier, which learns the labels, or regressor, which learns the scores.

The confidence is the estimator's probability if it has one, and else its agreement in cross-validation.
An empty answer is incorrect, and teaches it nothing.</description>
          <configurationParameters>
            <configurationParameter>
              <name>use</name>
              <description>The features to grade by: their names, patterns such as stts.*, or types such as ComicFeatures.</description>
              <type>String</type>
              <multiValued>true</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
            <configurationParameter>
              <name>estimator</name>
              <description>Any transformers, and last the classifier or regressor, each written as in sklearn.svm.SVC(C=2). They come from sklearn or cas_pipeline.learning, and are fitted inside each fold.</description>
              <type>String</type>
              <multiValued>true</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>use</name>
              <value>
                <array>
                  <string>*</string>
                </array>
              </value>
            </nameValuePair>
            <nameValuePair>
              <name>estimator</name>
              <value>
                <array>
                  <string>cas_pipeline.learning.selection.SelectForIBk(k=5)</string>
                  <string>cas_pipeline.learning.ibk.IBk(k=5)</string>
                </array>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>cas_pipeline.type.FeatureSet</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.TargetGrade</type>
              </outputs>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="combiner">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.grading.best_target.BestTargetCombiner</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>BestTargetCombiner</name>
          <description>Gives the answer its best grade, since the targets are alternatives, and says whether it needs review.</description>
          <configurationParameters>
            <configurationParameter>
              <name>review_below</name>
              <description>A grade with less confidence goes to review. So does one whose target has no keyword beyond the question's words, as alignment then has nothing to go on; and one that earns points with another number, time or name than the target's, which the share of aligned words cannot tell. By focus, so does one whose choice is unclear or at odds with its grade.</description>
              <type>Float</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
            <configurationParameter>
              <name>choice_decides</name>
              <description>Whether the choice overrules the grader, where the question asks for nothing else and the labels are known ones. Such a grade goes to review.</description>
              <type>Boolean</type>
              <multiValued>false</multiValued>
              <mandatory>false</mandatory>
            </configurationParameter>
          </configurationParameters>
          <configurationParameterSettings>
            <nameValuePair>
              <name>review_below</name>
              <value>
                <float>0.8</float>
              </value>
            </nameValuePair>
            <nameValuePair>
              <name>choice_decides</name>
              <value>
                <boolean>true</boolean>
              </value>
            </nameValuePair>
          </configurationParameterSettings>
          <capabilities>
            <capability>
              <inputs>
                <type>cas_pipeline.type.TargetGrade</type>
                <type>cas_pipeline.type.Keyword</type>
              </inputs>
              <outputs>
                <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
              </outputs>
              <inputSofas>
                <sofaName>target</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="diagnoser">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>cas_components.grading.diagnoser.Diagnoser</annotatorImplementationName>
        <analysisEngineMetaData>
          <name>Diagnoser</name>
          <description>Says why an answer falls short, and which parts or phrases of the target it lacks.

It makes use of evasions, conflicts, statements and the target's parts where other engines have written them.</description>
          <capabilities>
            <capability>
              <inputs>
                <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
                <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
                <type>cas_pipeline.type.Keyword</type>
                <type>cas_pipeline.type.TokenAlignment</type>
                <type>cas_pipeline.type.Grade</type>
              </inputs>
              <outputs>
                <feature>cas_pipeline.type.Grade:diagnosis</feature>
                <feature>cas_pipeline.type.Grade:missing</feature>
              </outputs>
              <inputSofas>
                <sofaName>target</sofaName>
              </inputSofas>
            </capability>
          </capabilities>
        </analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>comic-style</name>
    <description>CoMiC with the style features of Rudzewitz (2016), graded by IBk on those that help in the training data.</description>
    <flowConstraints>
      <fixedFlow>
        <node>question/segmenter</node>
        <node>question/tagger</node>
        <node>question/lemmatizer</node>
        <node>question/parser</node>
        <node>question/chunker</node>
        <node>target/segmenter</node>
        <node>target/tagger</node>
        <node>target/lemmatizer</node>
        <node>target/parser</node>
        <node>target/chunker</node>
        <node>target_lexicon/names</node>
        <node>target_lexicon/relations</node>
        <node>target_lexicon/types</node>
        <node>target_givenness</node>
        <node>keywords</node>
        <node>text</node>
        <node>answer/segmenter</node>
        <node>answer/tagger</node>
        <node>answer/lemmatizer</node>
        <node>answer/parser</node>
        <node>answer/chunker</node>
        <node>spelling</node>
        <node>lexicon/names</node>
        <node>lexicon/relations</node>
        <node>lexicon/types</node>
        <node>givenness</node>
        <node>selector</node>
        <node>similarity</node>
        <node>aligner</node>
        <node>features</node>
        <node>style</node>
        <node>grader</node>
        <node>combiner</node>
        <node>diagnoser</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.chunk.Chunk</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LexicalRelations</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.SemanticType</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Given</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Keyword</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LemmaCounts</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SpellingAnomaly</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SuggestedAction</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.SelectedTarget</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.SimilarWord</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TokenAlignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ChunkAlignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TripleAlignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.AlignmentScope</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ComicFeatures</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.StyleFeatures</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TargetGrade</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
          <feature>cas_pipeline.type.Grade:diagnosis</feature>
          <feature>cas_pipeline.type.Grade:missing</feature>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
          <sofaName>text</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <sofaMappings>
    <sofaMapping>
      <componentKey>question/segmenter</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>question/tagger</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>question/lemmatizer</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>question/parser</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>question/chunker</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target/segmenter</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target/tagger</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target/lemmatizer</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target/parser</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target/chunker</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_lexicon/names</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_lexicon/relations</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_lexicon/types</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_givenness</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>keywords</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>text</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>text</aggregateSofaName>
    </sofaMapping>
  </sofaMappings>
</analysisEngineDescription>
