<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="question">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question_type">
      <import name="cas_pipeline.descriptors.engines.QuestionTyper"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question_negation">
      <import name="cas_pipeline.descriptors.engines.NegationMarker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question_quantities">
      <import name="cas_pipeline.descriptors.engines.QuantityFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_lexicon">
      <import name="cas_pipeline.descriptors.pipelines.lexicon"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_negation">
      <import name="cas_pipeline.descriptors.engines.NegationMarker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_quantities">
      <import name="cas_pipeline.descriptors.engines.QuantityFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_compounds">
      <import name="cas_pipeline.descriptors.engines.CompoundSplitter"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="antonyms">
      <import name="cas_pipeline.descriptors.engines.AntonymLookup"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_givenness">
      <import name="cas_pipeline.descriptors.engines.Givenness"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="keywords">
      <import name="cas_pipeline.descriptors.engines.KeywordFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_focus">
      <import name="cas_pipeline.descriptors.engines.FocusMarker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_weights">
      <import name="cas_pipeline.descriptors.engines.WordWeigher"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="parts">
      <import name="cas_pipeline.descriptors.engines.PartFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="text">
      <import name="cas_pipeline.descriptors.engines.LemmaCounter"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="spelling">
      <import name="cas_pipeline.descriptors.engines.SpellChecker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="lexicon">
      <import name="cas_pipeline.descriptors.pipelines.lexicon"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="negation">
      <import name="cas_pipeline.descriptors.engines.NegationMarker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="quantities">
      <import name="cas_pipeline.descriptors.engines.QuantityFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="compounds">
      <import name="cas_pipeline.descriptors.engines.CompoundSplitter"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="givenness">
      <import name="cas_pipeline.descriptors.engines.Givenness"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="focus">
      <import name="cas_pipeline.descriptors.engines.FocusMarker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="weights">
      <import name="cas_pipeline.descriptors.engines.WordWeigher"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="selector">
      <import name="cas_pipeline.descriptors.engines.TargetSelector"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="similarity">
      <import name="cas_pipeline.descriptors.engines.WordSimilarity"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="aligner">
      <import name="cas_pipeline.descriptors.engines.Aligner"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="conflicts">
      <import name="cas_pipeline.descriptors.engines.ConflictFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="evasions">
      <import name="cas_pipeline.descriptors.engines.EvasionFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="restatements">
      <import name="cas_pipeline.descriptors.engines.RestatementFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="criteria">
      <import name="cas_pipeline.descriptors.engines.CriterionMatcher"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="features">
      <import name="cas_pipeline.descriptors.engines.ComicFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="soft_matcher">
      <import name="cas_pipeline.descriptors.engines.SoftMatcher"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="part_matcher">
      <import name="cas_pipeline.descriptors.engines.PartMatcher"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="overlap">
      <import name="cas_pipeline.descriptors.engines.OverlapFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="conflict_features">
      <import name="cas_pipeline.descriptors.engines.ConflictFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="differences">
      <import name="cas_pipeline.descriptors.engines.DifferenceFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="difference_features">
      <import name="cas_pipeline.descriptors.engines.DifferenceFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="rules">
      <import name="cas_pipeline.descriptors.pipelines.rules"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="statements">
      <import name="cas_pipeline.descriptors.engines.StatementSelector"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="statement_features">
      <import name="cas_pipeline.descriptors.engines.StatementFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="kinds">
      <import name="cas_pipeline.descriptors.pipelines.kinds"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>analysis</name>
    <description>Compares an answer with every target, and writes the layers and features that the graders of standard and neural read.</description>
    <configurationParameters>
      <configurationParameter>
        <name>focus</name>
        <type>String</type>
        <overrides>
          <parameter>aligner/focus</parameter>
        </overrides>
      </configurationParameter>
      <configurationParameter>
        <name>strategy</name>
        <type>String</type>
        <overrides>
          <parameter>selector/strategy</parameter>
        </overrides>
      </configurationParameter>
      <configurationParameter>
        <name>accept_placeholder</name>
        <type>Boolean</type>
        <overrides>
          <parameter>selector/accept_placeholder</parameter>
        </overrides>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>focus</name>
        <value><string>choices</string></value>
      </nameValuePair>
      <nameValuePair>
        <name>strategy</name>
        <value><string>all</string></value>
      </nameValuePair>
      <nameValuePair>
        <name>accept_placeholder</name>
        <value><boolean>true</boolean></value>
      </nameValuePair>
    </configurationParameterSettings>
    <flowConstraints>
      <fixedFlow>
        <node>question</node>
        <node>question_type</node>
        <node>question_negation</node>
        <node>question_quantities</node>
        <node>target</node>
        <node>target_lexicon</node>
        <node>target_negation</node>
        <node>target_quantities</node>
        <node>target_compounds</node>
        <node>antonyms</node>
        <node>target_givenness</node>
        <node>keywords</node>
        <node>target_focus</node>
        <node>target_weights</node>
        <node>parts</node>
        <node>text</node>
        <node>answer</node>
        <node>spelling</node>
        <node>lexicon</node>
        <node>negation</node>
        <node>quantities</node>
        <node>compounds</node>
        <node>givenness</node>
        <node>focus</node>
        <node>weights</node>
        <node>selector</node>
        <node>similarity</node>
        <node>aligner</node>
        <node>conflicts</node>
        <node>evasions</node>
        <node>restatements</node>
        <node>criteria</node>
        <node>features</node>
        <node>soft_matcher</node>
        <node>part_matcher</node>
        <node>overlap</node>
        <node>conflict_features</node>
        <node>differences</node>
        <node>difference_features</node>
        <node>rules</node>
        <node>statements</node>
        <node>statement_features</node>
        <node>kinds</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Alignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.FeatureSet</type>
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
      <componentKey>question</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>question_negation</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>question_quantities</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_lexicon</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_negation</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_quantities</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_compounds</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>antonyms</componentKey>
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
      <componentKey>target_focus</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>text</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>text</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_weights</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>parts</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
  </sofaMappings>
</analysisEngineDescription>
